"""The disease ontology, reduced to the level at which drugs are developed.

The ontology has "breast cancer", "breast carcinoma", "breast neoplasm" and some seventy subtypes. A developer has one
indication. Terms that differ only in such words are merged, and a subtype is folded into the disease above it when most
of the drugs in that family are listed for the disease itself. So a triple-negative tumour is breast cancer, whereas
lung cancer, whose drugs are listed for its kinds, stays an umbrella over two indications.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pandas as pd

from analysis.data.dictionaries.spelling import disease_key

type Key = frozenset[str]

BROAD_DESCENDANTS = 400  # a term with more names no particular disease
MIN_DRUGS = 60  # a disease takes in its subtypes if so many drugs are listed for it,
MIN_SHARE = 0.62  # and they are this share of its family's,
MAX_SUBTYPE_SHARE = 0.5  # unless the subtype has this many in proportion
CANCER = "cancer or benign tumor"
# The ontology files a disease under every organ and cause that it has. The first of these is its area.
AREAS = {
    CANCER: "Oncology",
    "infectious disease": "Infectious disease",
    "infectious disease or post-infectious disorder": "Infectious disease",
    "nutritional or metabolic disease": "Metabolic and endocrine",
    "psychiatric disorder": "Neurology and psychiatry",
    "immune system disease": "Immunology",
    "disorder of visual system": "Eye and ear",
    "disorder of ear": "Eye and ear",
    "nervous system disease": "Neurology and psychiatry",
    "hematologic disease": "Haematology",
    "cardiovascular disease": "Cardiovascular",
    "respiratory or thoracic disease": "Respiratory",
    "gastrointestinal disease": "Gastroenterology",
    "endocrine system disease": "Metabolic and endocrine",
    "integumentary system disease": "Dermatology",
    "musculoskeletal or connective tissue disease": "Musculoskeletal",
    "urinary system disease": "Genitourinary",
    "reproductive system or breast disease": "Genitourinary",
    "pregnancy or perinatal disease": "Genitourinary",
    "genetic, familial or congenital disease": "Other genetic disease",
    "injury, poisoning or other complication": "Symptoms and complications",
    "phenotype": "Symptoms and complications",
}
NOT_DISEASES = {"measurement", "biological process", "animal disease", "medical procedure"}

# Where development draws a line that the ontology does not, or the reverse.
SAME_INDICATION = {
    "cancer": ("adenocarcinoma", "squamous cell carcinoma"),
    "ovarian cancer": (
        "fallopian tube cancer",
        "peritoneum cancer",
        "peritoneal neoplasm",
        "primary peritoneal cancer",
    ),
    "hepatocellular carcinoma": ("liver cancer",),
    "non-small cell lung cancer": ("squamous cell lung carcinoma",),
    "small cell lung cancer": (),
    "nasopharyngeal cancer": (),
    "lung cancer": ("bronchogenic carcinoma",),
    "cervical cancer": ("uterine cervix neoplasm",),
    "endometrial cancer": ("uterine cancer", "uterine corpus cancer"),
    "esophageal cancer": ("esophageal squamous cell carcinoma",),
    "gastric cancer": ("gastroesophageal junction adenocarcinoma",),
    "urothelial carcinoma": ("urinary bladder cancer", "bladder tumor", "transitional cell carcinoma"),
    "renal cell carcinoma": ("kidney cancer",),
    "head and neck cancer": ("head and neck squamous cell carcinoma",),
    "colorectal cancer": ("metastatic colorectal cancer", "colon cancer", "rectal cancer"),
    "glioblastoma": ("glioblastoma multiforme",),
    "melanoma": ("cutaneous melanoma",),
    "cholangiocarcinoma": ("biliary tract cancer", "bile duct carcinoma", "gallbladder cancer"),
}
APART = ("pulmonary arterial hypertension", "pulmonary hypertension", "portal hypertension", "ocular hypertension",
         "uveal melanoma", "nasopharyngeal neoplasm", "thyroid cancer", "pituitary tumor", "pterygium",
         "adrenal gland neoplasm", "cholangiocarcinoma",
         "type 1 diabetes mellitus")  # fmt: skip


@dataclass
class Family:
    """Terms that mean the same, and what is known of them all."""

    terms: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    above: set[Key] = field(default_factory=set)
    areas: set[str] = field(default_factory=set)
    drugs: set[str] = field(default_factory=set)
    broad: bool = False


def merge_terms(diseases: pd.DataFrame, indications: pd.DataFrame) -> dict[Key, Family]:
    """The ontology's terms by the key of their name, with the drugs that ChEMBL lists for them."""
    names = dict(zip(diseases["id"], diseases["name"], strict=True))
    listed = _listed_drugs(indications, names)
    keys = _keys(diseases, listed)
    families: dict[Key, Family] = defaultdict(Family)
    for term in sorted(diseases.itertuples(), key=lambda term: (-len(listed.get(term.id, ())), term.id)):
        areas = {names[area] for area in term.therapeuticAreas}
        if keys[term.id] and not areas <= NOT_DISEASES:
            family = families[keys[term.id]]
            family.terms.append(term.id)
            family.names.append(term.name)
            family.above |= {keys[ancestor] for ancestor in term.ancestors} - {keys[term.id]}
            family.areas |= areas - NOT_DISEASES
            family.drugs |= listed.get(term.id, set())
            family.broad |= term.name in areas or len(term.descendants) > BROAD_DESCENDANTS
    for name in SAME_INDICATION:
        if (key := disease_key(name)) in families:
            families[key].names.insert(0, name)
    for key, family in families.items():
        # Merging can put each of two families above the other. The more studied one stays on top.
        above = {other: families[other] for other in family.above if other in families}
        family.above = {
            k for k, other in above.items() if key not in other.above or len(other.drugs) > len(family.drugs)
        }
    return dict(families)


def exact_synonyms(synonyms: dict | None) -> list[str]:
    """The names that mean just what a term does, from its `synonyms`."""
    return [] if not synonyms or synonyms["hasExactSynonym"] is None else list(synonyms["hasExactSynonym"])


def _listed_drugs(indications: pd.DataFrame, names: dict[str, str]) -> dict[str, set[str]]:
    """ChEMBL's drugs for each term. It has a few terms that are newer than the ontology here, which go by name."""
    by_name = {disease_key(name): term for term, name in names.items()}
    listed: dict[str, set[str]] = defaultdict(set)
    for (term, name), drugs in indications.groupby(["efo_id", "efo_term"])["molecule_chembl_id"].agg(set).items():
        term = term.replace(":", "_")
        listed[term if term in names else by_name.get(disease_key(name), term)] |= drugs
    return dict(listed)


def _keys(diseases: pd.DataFrame, listed: dict[str, set[str]]) -> dict[str, Key]:
    """Each term's family. A little-used term whose name is a synonym of a much-used one joins that one."""
    terms = list(diseases.itertuples())
    keys = {term.id: disease_key(term.name) for term in terms}
    size: Counter[Key] = Counter()
    for term, key in keys.items():
        size[key] += len(listed.get(term, ()))
    same = {
        other: keys[term.id]
        for term in terms
        if size[keys[term.id]] >= MIN_DRUGS and len(term.descendants) <= BROAD_DESCENDANTS
        for other in map(disease_key, exact_synonyms(term.synonyms))
        if size[other] < MIN_DRUGS * MAX_SUBTYPE_SHARE
    }
    stated = {disease_key(other): disease_key(name) for name, others in SAME_INDICATION.items() for other in others}
    same = {key: stated.get(other, other) for key, other in same.items()} | stated
    return {term: same.get(key, key) for term, key in keys.items()}


def fold(families: dict[Key, Family]) -> dict[Key, Key]:
    """For each family, the one that stands for it as an indication."""
    in_all: dict[Key, set[str]] = defaultdict(set)
    for key, family in families.items():
        for member in (key, *family.above):
            in_all[member] |= family.drugs
    size = {key: len(family.drugs) for key, family in families.items()}
    takers = {
        key
        for key, family in families.items()
        if not family.broad and size[key] >= max(MIN_DRUGS, MIN_SHARE * len(in_all[key]))
    }
    apart = set(map(disease_key, APART))
    folded: dict[Key, Key] = {}
    for key in sorted(families, key=lambda key: -size[key]):  # so that a taker is settled before its subtypes
        above = families[key].above
        # A tumour goes by its site. Elsewhere the ontology also files a syndrome under each of its signs, so the
        # subtype must carry the name: "essential hypertension" is folded, but Prader-Willi syndrome is not obesity.
        kin = [taker for taker in above & takers if taker < key or CANCER in families[taker].areas]
        larger = [folded[taker] for taker in kin if size[key] < MAX_SUBTYPE_SHARE * size[taker]]
        choices = [key] if key in apart else list(above & apart) or larger or [key]
        # Of nested diseases the innermost takes it, and of unrelated ones the most studied.
        inner = [one for one in choices if not any(one in families[other].above for other in choices)] or choices
        folded[key] = max(inner, key=lambda one: (size[one], sorted(one)))
    return folded
