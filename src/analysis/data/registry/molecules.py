"""Which molecules each trial gives, with all the names of one molecule brought together."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

import pandas as pd

from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries.drugs import Drugs
from analysis.data.dictionaries.spelling import drug_key
from analysis.data.registry.facts import SIMILAR
from analysis.data.registry.names import CODE, LISTED, OTHER, Name, named_drugs, names_in

MEDICINES = ("DRUG", "BIOLOGICAL", "GENETIC", "COMBINATION_PRODUCT")
CONTROLS = ("ACTIVE_COMPARATOR", "PLACEBO_COMPARATOR", "SHAM_COMPARATOR", "NO_INTERVENTION")
_GLOSSED = re.compile(r"((?:[A-Z]{2,5} )?[\w-]+)®? ?\(([\w -]{4,20})\)")


def molecules_given(
    studies: Studies, trials: pd.DataFrame, drugs: Drugs, renamed: Mapping[str, str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """One row a trial and molecule, and the molecule that each name's `drug_key` stands for.

    The rows say whether the molecule is in an `experimental` arm, in a `control` arm, and where the title names it.
    """
    drugs = drugs.renamed(renamed)
    read = cache(lambda text: named_drugs(text, drugs))
    given = studies.interventions[studies.interventions["nct_id"].isin(trials.index)].dropna(subset="name")
    given = given[given["type"].isin([*MEDICINES, "RADIATION", "OTHER"])]
    given = pd.concat([given, _only_in_titles(given, trials, read)], ignore_index=True)
    given = given.assign(names=[read(text) for text in given["name"]]).explode("names").dropna(subset="names")
    given = given.assign(kind=[names[0].kind for names in given["names"]]).astype({"kind": int})
    given = given[
        given["type"].isin(MEDICINES) | (given["kind"] <= CODE) & (given["type"] != "OTHER") | (given["kind"] == LISTED)
    ]
    given = given[(given["type"] != "COMBINATION_PRODUCT") | (given["kind"] != OTHER)]  # mostly devices

    alone = given.drop_duplicates(["nct_id", "intervention"], keep=False)
    others = alone.merge(studies.other_names.dropna(), on=["nct_id", "intervention"], suffixes=("", "_other"))
    pairs = zip(others["names"], map(read, others["name_other"]), strict=True)
    same = [*given["names"], *([*names, *other[0]] for names, other in pairs if len(other) == 1)]
    own = trials[trials["industry"]]
    molecules = _merged(given["names"], [*same, *_glosses(pd.concat([own["title"], own["official_title"]]), drugs)])
    spelt = " ".join(map(drug_key, given["name"].unique())) if renamed else ""
    molecules |= {key: name for key, name in renamed.items() if key in spelt}

    given = given.assign(molecule=pd.array([molecules[names[0].key] for names in given["names"]], dtype="str"))
    given = given.merge(_arms(studies), how="left").assign(biological=lambda rows: rows["type"].isin(MEDICINES[1:3]))
    flags = given[["experimental", "control", "biological"]].eq(True).assign(vague=given["kind"] == OTHER)
    flags["copy"] = given["description"].str.contains(SIMILAR, case=False)
    flags["intervention"] = given["intervention"]
    uses = flags.groupby([given["nct_id"], given["molecule"]]).max().reset_index()
    return uses.assign(place=_places(uses, own, molecules, drugs)), molecules


def _only_in_titles(given: pd.DataFrame, trials: pd.DataFrame, read: Callable[[str], list[list[Name]]]) -> pd.DataFrame:
    """Where the interventions say no more than "kinase inhibitor" or "arm A", the title's first drug is one of them."""
    medicines = given[given["type"].isin(MEDICINES)]
    sure = [any(names[0].kind != OTHER for names in read(text)) for text in medicines["name"]]
    unnamed = medicines[~medicines["nct_id"].isin(medicines["nct_id"][pd.array(sure, dtype=bool)])]
    unnamed = unnamed.drop_duplicates("nct_id").join(trials.loc[trials["industry"], "title"], on="nct_id", how="inner")
    found = (read(re.sub(r"\(.*?\)", "", title)) for title in unnamed.pop("title").fillna(""))
    first = [next((names[0].text for names in drugs if names[0].kind != OTHER), None) for drugs in found]
    return unnamed.assign(name=pd.array(first, dtype="str"), intervention=-1).dropna(subset="name")


def _glosses(titles: pd.Series, drugs: Drugs) -> Iterable[list[Name]]:
    """Titles often give a second name in brackets."""
    for title in titles.dropna():
        for first, second in _GLOSSED.findall(title):
            if len(one := names_in(first, drugs)) == 1 and len(other := names_in(second, drugs)) == 1:
                yield one + other


def _merged(used: Iterable[list[Name]], same: Iterable[list[Name]]) -> dict[str, str]:
    """A name that no dictionary has goes to the surer name that it most often stands beside."""
    first: dict[str, Name] = {}
    for names in used:
        for name in names:
            first[name.key] = name if name.kind == LISTED else first.get(name.key, name)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for names in same:
        best, *others = sorted({first.get(name.key, name) for name in names})
        for name in others:
            if name.kind != LISTED and name.key in first and name.key != best.key:
                first.setdefault(best.key, best)
                votes[name.key][best.key] += 1
    molecules: dict[str, str] = {}
    for name in sorted(first.values()):  # the surer names are settled first
        surer = [molecules[key] for key, _ in votes[name.key].most_common() if key in molecules]
        molecules[name.key] = surer[0] if surer else name.text
    return molecules


def _arms(studies: Studies) -> pd.DataFrame:
    arms = studies.assignments.merge(studies.arms)
    kinds = pd.DataFrame({"experimental": arms["type"] == "EXPERIMENTAL", "control": arms["type"].isin(CONTROLS)})
    return kinds.groupby([arms["nct_id"], arms["intervention"]]).max().reset_index()


def _places(uses: pd.DataFrame, trials: pd.DataFrame, molecules: Mapping[str, str], drugs: Drugs) -> list[float]:
    """How early in its trial's titles each molecule is named, in letters; NaN if it is not."""
    spellings = defaultdict(list)
    for key, molecule in molecules.items():
        spellings[molecule].append(key)
    titles = (trials["title"].fillna("") + " " + trials["official_title"].fillna("")).to_dict()
    keyed = {trial: drug_key(title) for trial, title in titles.items()}
    places = []
    for trial, molecule in zip(uses["nct_id"].tolist(), uses["molecule"].tolist(), strict=True):
        keys = (*spellings[molecule], *drugs.spellings(molecule)) if trial in keyed else ()
        places.append(min((at for key in keys if (at := keyed[trial].find(key)) >= 0), default=float("nan")))
    return places
