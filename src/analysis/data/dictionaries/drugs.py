"""From codes, salts and brands to one drug."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Self

import pandas as pd
from rapidfuzz.distance import Levenshtein

from analysis.data.dictionaries.diseases import Diseases
from analysis.data.dictionaries.files import LAST_DATED_YEAR, Published
from analysis.data.dictionaries.spelling import drug_key, nearest, vocabulary, words

LONGEST_NAME = 6  # in words
MIN_MISSPELT = 9  # letters; shorter names are too like each other
LONG_AGO = 1950  # the year that stands for an approval so old that it has no date
SALTS = vocabulary(
    """acetate besylate calcium citrate decanoate dihydrochloride dimaleate disodium ditosylate fumarate hydrobromide
    hydrochloride hcl malate maleate medoxomil mesilate mesylate pamoate phosphate potassium sodium succinate sulfate
    tartrate tosylate xr"""
)
# A synonym such as "anti-PD-L1 antibody" describes a class of drugs, unless it holds a code or a generic name.
_CLASS = re.compile(
    r"(?!.*(?:\d{3}|[a-z]{3}(?:mab|nib)))(?:anti-.*|.*\b(?:antibody|inhibitor|agonist|antagonist|mab))", re.I
)
NOT_DRUGS = ("PROGRAMMED CELL DEATH 1 LIGAND 1",)  # a target, which the names of its drugs mention
# Gaps in Open Targets, which would make a new drug look as old as aspirin, or a conjugate its antibody.
MISSING_YEARS = {
    "axicabtagene ciloleucel": 2017, "bimekizumab": 2021, "bulevirtide": 2020, "catumaxomab": 2009,
    "darvadstrocel": 2018, "filgotinib": 2020, "mifamurtide": 2009, "tisagenlecleucel": 2017, "trametinib": 2013,
}  # fmt: skip
MISSING_NAMES = {
    "kadcyla": "trastuzumab emtansine", "tdm1": "trastuzumab emtansine", "cddp": "cisplatin", "s1": "tegafur",
    "ts1": "tegafur", "uft": "tegafur", "gimeracil": "tegafur", "oteracil": "tegafur", "gcsf": "filgrastim",
    "rhgcsf": "filgrastim", "gmcsf": "sargramostim", "tas102": "tipiracil", "naliri": "irinotecan sucrosofate",
    "mmc": "mitomycin", "pv10": "rose bengal", "rc48": "disitamab vedotin", "coload1": "enadenotucirev",
    "gardasil": "V501", "qhpv": "V501", "gardasil9": "V503", "9vhpv": "V503",
}  # fmt: skip


@dataclass(frozen=True)
class Drug:
    """A molecule with all its salts and brands, as today's dictionaries know it.

    Attributes:
        first_approved: The year of its first approval for anything, if it has one.
        approved_for: The indications in which ChEMBL lists it as approved. These have no dates.
        approved_on: The day of approval in those of them for which it is known.
        targets: What it acts on, by ChEMBL's name.
        genes: The Ensembl identifiers of those targets.
    """

    name: str
    modality: str | None = None
    first_approved: int | None = None
    approved_for: frozenset[str] = frozenset()
    targets: tuple[str, ...] = ()
    genes: tuple[str, ...] = ()
    approved_on: tuple[tuple[str, pd.Timestamp], ...] = ()


class Drugs:
    """Every name of every drug in Open Targets."""

    def __init__(self, published: Published, diseases: Diseases) -> None:
        approved, targets = _approvals(published.indications, diseases), _targets(published.mechanisms)
        forms = _forms(published.molecules)
        added = dict(list(published.approvals.groupby("drug")))
        made = [(_drug(group, approved, targets), group) for group in forms]
        made = [(_amended(drug, added[drug.name], diseases) if drug.name in added else drug, g) for drug, g in made]
        absent = added.keys() - {drug.name for drug, _ in made}
        made += [(_amended(Drug(name), added[name], diseases), []) for name in absent]
        # The brand of a combination goes to its newest ingredient.
        made.sort(key=lambda pair: (-(pair[0].first_approved or 0), pair[0].name))
        self.by_name = {drug.name: drug for drug, _ in made}
        self._keys = {key: self.by_name[name] for key, name in MISSING_NAMES.items() if name in self.by_name}
        self._keys |= {drug_key(name): self.by_name[name] for name in sorted(absent)}
        for kind in ("name", "synonyms", "tradeNames"):
            for drug, group in made:
                for form in group:
                    names = [form.name] if kind == "name" else filterfalse(_CLASS.fullmatch, getattr(form, kind))
                    for key in map(drug_key, names):
                        if not key.isdigit() and len(key) > (4 if key.isalpha() else 2):
                            self._keys.setdefault(key, drug)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for key, drug in self._keys.items():
            self._spellings[drug.name].append(key)
        self._by_beginning = defaultdict(list)
        for name in self.by_name:
            self._by_beginning[name[:3]].append(name)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """A dictionary in which each of these keys, and every name of a drug that one is the name of, means another."""
        if not names:
            return self
        other = copy(self)
        other._keys, other._spellings = dict(self._keys), dict(self._spellings)
        for key, name in names.items():
            whole = key in self._keys and key == drug_key(self._keys[key].name)
            keys = [key, drug_key(name), *(self.spellings(self._keys[key].name) if whole else ())]
            other._keys |= dict.fromkeys(keys, self.by_name.get(name, Drug(name)))
            other._spellings[name] = [*other.spellings(name), *keys]
        return other

    def misspelt(self, word: str) -> Drug | None:
        """The one drug whose long name is a slip of one letter away from `word`."""
        names = self._by_beginning.get(word[:3], ()) if len(word) >= MIN_MISSPELT else ()
        near = [name for name in names if Levenshtein.distance(word, name, score_cutoff=1) <= 1]
        return self.by_name[near[0]] if len(near) == 1 else None

    def spellings(self, name: str) -> list[str]:
        """The `drug_key` of each name of the drug that is called `name`."""
        return self._spellings.get(name, [])

    def resolve(self, name: str) -> Drug | None:
        """The one drug that a name means, such as `Keytruda`, `MK-3475` or `erlotinib HCl 150 mg`."""
        found = self.find(name)
        return found[0] if len(found) == 1 else None

    def find(self, text: str) -> list[Drug]:
        """The drugs that a text names."""
        return list(dict.fromkeys(drug for _, _, drug in self.spans(words(text))))

    def spans(self, text: Sequence[str]) -> Iterator[tuple[int, int, Drug]]:
        """Where each name begins and ends in a list of words. The longest name wins."""
        start = 0
        while start < len(text):
            for end in range(min(start + LONGEST_NAME, len(text)), start, -1):
                if drug := self._keys.get("".join(text[start:end])):
                    yield start, end, drug
                    break
            start = end

    def nearest(self, name: str, limit: int = 3) -> list[str]:
        """The drugs that have a name spelt most like `name`."""
        return nearest(drug_key(name), {key: drug.name for key, drug in self._keys.items()}, limit)


def _forms(molecules: pd.DataFrame) -> list[list]:
    """Each molecule with its salts and esters, itself first."""
    molecules = molecules[(molecules["name"] != molecules["id"]) & ~molecules["name"].isin(NOT_DRUGS)]
    listed = {form.id: form for form in molecules.sort_values("id").itertuples()}
    by_name = {form.name.lower(): form for form in listed.values()}
    named = (form for form in listed.values() if form.name.isalpha())
    by_code = {drug_key(code): form for form in named for code in form.synonyms if re.search(r"\d{3}", code)}
    groups = defaultdict(list)
    for form in listed.values():
        form_of = by_code.get(drug_key(form.name), form)  # some drugs are listed again under their code
        parent = listed.get(form_of.parentId, form_of)
        stem, _, last = parent.name.lower().rpartition(" ")
        if last in SALTS and stem in by_name:
            parent = listed.get(by_name[stem].parentId, by_name[stem])
        groups[parent.id].append(form)
    return [sorted(group, key=lambda form: (form.id != parent, len(form.name))) for parent, group in groups.items()]


def _drug(forms: list, approved: dict[str, set[str]], targets: dict[str, set[str]]) -> Drug:
    def union(values: dict[str, set[str]]) -> set[str]:
        return set().union(*(values.get(form.id, ()) for form in forms))

    years = [int(form.yearOfFirstApproval) for form in forms if pd.notna(form.yearOfFirstApproval)]
    if not years and any(form.isApproved is True for form in forms):
        years = [MISSING_YEARS.get(forms[0].name.lower(), LONG_AGO)]
    elif not years and union(approved):  # ChEMBL's list is the later one
        years = [LAST_DATED_YEAR + 1]
    name, kind = forms[0].name, forms[0].drugType
    return Drug(
        name if any(map(str.isdigit, name)) else name.lower(),
        None if kind.lower() == "unknown" else kind,
        min(years, default=None),
        frozenset(union(approved)),
        tuple(sorted(union(targets))),
        tuple(sorted({gene for form in forms if form.linkedTargets for gene in form.linkedTargets["rows"]})),
    )


def _amended(drug: Drug, approvals: pd.DataFrame, diseases: Diseases) -> Drug:
    names = [disease.name for name in approvals["indication"] for disease in diseases.find(name)]
    days = (pd.to_datetime(approvals["month"], format="%Y-%m") + pd.offsets.MonthEnd(0)).set_axis(names)
    dated = days.dropna()
    return replace(
        drug,
        first_approved=min(filter(None, [drug.first_approved, *dated.dt.year]), default=None),
        approved_for=drug.approved_for.difference(names).union(dated.index),
        approved_on=tuple(dated.items()),
    )


def _approvals(indications: pd.DataFrame, diseases: Diseases) -> dict[str, set[str]]:
    approved = defaultdict(set)
    for row in indications[indications["max_phase_for_ind"] == 4].dropna().itertuples():
        # ChEMBL uses a few terms that are newer than the ontology here.
        if disease := diseases.by_term.get(row.efo_id.replace(":", "_")) or diseases.resolve(row.efo_term):
            approved[row.molecule_chembl_id].add(disease.name)
    return approved


def _targets(mechanisms: pd.DataFrame) -> dict[str, set[str]]:
    """An "inhibitor" and an "antagonist" of one protein share a target, which is named without the action."""
    acting = mechanisms.dropna()
    pairs: Iterable[tuple[str, str]] = zip(
        acting["mechanism_of_action"], acting["action_type"].str.lower(), strict=True
    )
    acting = acting.assign(name=[text.removesuffix(action).strip().replace(";", ",") for text, action in pairs])
    names = acting.groupby("target_chembl_id")["name"].transform(lambda names: min(names.mode()))
    return names.groupby(acting["molecule_chembl_id"]).agg(set).to_dict()
