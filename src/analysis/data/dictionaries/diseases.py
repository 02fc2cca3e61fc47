"""From the words that people use for a disease to an indication."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from analysis.data.dictionaries.ontology import AREAS, SAME_INDICATION, Family, Key, exact_synonyms, fold, merge_terms
from analysis.data.dictionaries.spelling import disease_key, disease_words, nearest

COMMON = 10  # drugs listed for a disease, from which its abbreviation is recognised within a longer text

EVERYDAY = {
    "cancer": ("metastasis",),
    "type 2 diabetes mellitus": ("T2DM", "T2D"),
    "type 1 diabetes mellitus": ("T1DM", "T1D"),
    "prostate cancer": ("CRPC", "mCRPC", "nmCRPC", "mHSPC", "mCSPC", "HRPC"),
    "breast cancer": ("TNBC", "mTNBC", "MBC"),
    "colorectal cancer": ("mCRC",),
    "pancreatic cancer": ("PDAC",),
    "urothelial carcinoma": ("NMIBC", "MIBC", "bladder cancer"),
    "gastric cancer": ("gastroesophageal cancer", "esophagogastric cancer"),
    "non-small cell lung carcinoma": ("non-small cell cancer", "NSCL cancer"),
    "non-alcoholic steatohepatitis": ("NASH", "MASH"),
    "COVID-19": ("SARS-CoV-2 infection", "SARS-CoV-2"),
    "hypertension": ("high blood pressure",),
    "nausea and vomiting": ("CINV", "emesis"),
}
_VAGUE = frozenset({"disease", "syndrome"})  # all that is left of a name such as "ADULT syndrome"
_ABBREVIATION = re.compile(r"\b[a-z]{0,2}[A-Z][A-Z0-9]{1,6}\b")
_CLAUSES = re.compile(r"[;()\[\]:]|\b(?:with|in|due to|caused by|after|from|associated|related|induced)\b", re.I)
_DENIED = re.compile(r"\b(?:excluding|except|without|other than)\b[^;)]*", re.I)


@dataclass(frozen=True)
class Disease:
    """An indication, or an umbrella over several.

    Attributes:
        above: The names of the wider diseases that include it.
        broad: It names no particular disease, as "cancer" does not.
        mesh: The MeSH identifiers of the terms that mean the same.
    """

    name: str
    areas: tuple[str, ...] = ()
    above: frozenset[str] = frozenset()
    broad: bool = False
    mesh: tuple[str, ...] = ()

    @property
    def area(self) -> str | None:
        """The one therapeutic area that a portfolio would list it under."""
        return next((name for area, name in AREAS.items() if area in self.areas), None)


class Diseases:
    """Every name in the ontology, with the indication that it belongs to."""

    def __init__(self, diseases: pd.DataFrame, indications: pd.DataFrame) -> None:
        families = merge_terms(diseases, indications)
        folded, terms = fold(families), {term.id: term for term in diseases.itertuples()}
        names = {key: _name(families[target]) for key, target in folded.items()}
        made = {key: _disease(families[key], names, terms) for key in set(folded.values())}
        self.by_name = {disease.name: disease for disease in made.values()}
        self.by_term = {term: made[folded[key]] for key, family in families.items() for term in family.terms}
        self._keys = {key: made[target] for key, target in folded.items()}
        self._short: dict[str, Disease] = {}
        self._common: set[str] = set()
        for name, others in EVERYDAY.items():
            if disease_key(name) in self._keys:
                self._learn(others, self._keys[disease_key(name)], common=True)
        for key, family in sorted(families.items(), key=lambda item: -len(item[1].drugs)):  # the most studied wins
            synonyms = [name for term in family.terms for name in exact_synonyms(terms[term].synonyms)]
            self._learn([*family.names, *synonyms], made[folded[key]], len(family.drugs) >= COMMON)
        # Within a longer text only diseases that have had a drug are looked for: rare ones have too many chance names.
        studied = {made[folded[key]].name for key, family in families.items() if family.drugs}
        uses = Counter(word for key in self._keys for word in key)
        self._by_rarest_word: dict[str, list[Key]] = defaultdict(list)
        for key, disease in self._keys.items():
            if key - _VAGUE and (disease.name in studied or key in families):
                self._by_rarest_word[min(sorted(key), key=uses.__getitem__)].append(key)

    def resolve(self, name: str) -> Disease | None:
        """The one disease that a name means, such as `NSCLC` or `Metastatic breast cancer`."""
        found = self.find(name)
        return found[0] if len(found) == 1 else None

    def find(self, text: str, prose: bool = False) -> list[Disease]:
        """The diseases that a text names, without any that only includes another.

        In `prose`, such as a title, the words of a name must stand together.
        """
        if not (key := disease_key(text)):
            return []
        if whole := self._keys.get(key) or self._short.get(text.strip().upper()) or self._keys.get(key | {"disease"}):
            return [whole]
        text = _DENIED.sub("", text)
        clauses = [text] if prose else _CLAUSES.split(text)
        found = [disease for clause in clauses for disease in self._named(disease_words(clause), prose)]
        if all(disease.broad for disease in found):  # an abbreviation is the weaker evidence
            found += [self._short[word.upper()] for word in _ABBREVIATION.findall(text) if word.upper() in self._common]
        return narrowest(found)

    def nearest(self, name: str, limit: int = 3) -> list[str]:
        """The indications whose names are spelt most like `name`."""
        spellings = {" ".join(sorted(key)): disease.name for key, disease in self._keys.items()}
        return nearest(" ".join(sorted(disease_key(name))), spellings, limit)

    def _named(self, words: list[str], prose: bool) -> Iterator[Disease]:
        words = [
            "cancer" if word == "adenocarcinoma" and not self._keys.get(frozenset(words)) else word for word in words
        ]
        present = set(words)
        keys = [key for word in dict.fromkeys(words) for key in self._by_rarest_word.get(word, ()) if key <= present]
        if prose:
            keys = [key for key in keys if any(key <= set(words[i : i + len(key) + 1]) for i in range(len(words)))]
        return (self._keys[key] for key in keys if not any(key < other for other in keys))

    def _learn(self, names: Iterable[str], disease: Disease, common: bool) -> None:
        for name in names:
            if _ABBREVIATION.fullmatch(name):
                if self._short.setdefault(name.upper(), disease) is disease and common and len(name) > 2:
                    self._common.add(name.upper())
            elif len("".join((key := disease_key(name)) - _VAGUE)) > 3:
                self._keys.setdefault(key, disease)


def narrowest(diseases: Iterable[Disease]) -> list[Disease]:
    """The diseases once each, without those that only include another of them."""
    distinct = list(dict.fromkeys(diseases))
    wider = {name for disease in distinct for name in disease.above}
    return [disease for disease in distinct if disease.name not in wider] or distinct[:1]


def _name(family: Family) -> str:
    name = family.names[0]
    if all(term.startswith("HP_") for term in family.terms) and name[1:].islower():  # that ontology writes a capital
        name = name.lower()
    plainest = name in SAME_INDICATION or len(family.names) < 2
    return name if plainest else re.sub(r"\b(neoplasm|carcinoma)$", "cancer", name)


def _disease(family: Family, names: dict[Key, str], terms: dict) -> Disease:
    links = [link for term in family.terms for link in terms[term].dbXRefs]
    mesh = sorted({link.partition(":")[2] for link in links if link.upper().startswith(("MESH:", "MSH:"))})
    above = frozenset(names[key] for key in family.above) - {_name(family)}
    return Disease(_name(family), tuple(sorted(family.areas)), above, family.broad, tuple(mesh))
