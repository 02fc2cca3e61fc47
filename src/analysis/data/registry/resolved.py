"""All that is read from the registry's records before any rule is applied."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd

from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries import Dictionaries, Drug
from analysis.data.dictionaries.drugs import Drugs
from analysis.data.registry.approvals import listed_approvals
from analysis.data.registry.corrections import Corrections
from analysis.data.registry.facts import trial_facts
from analysis.data.registry.indications import indications
from analysis.data.registry.molecules import molecules_given
from analysis.data.registry.tested import is_tested
from analysis.data.schema import SEPARATOR

MAX_TARGETS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Resolved:
    """The records with their names resolved.

    Attributes:
        facts: Each trial, by NCT number.
        uses: Each trial and molecule, and whether it is under test.
        entries: Each trial, molecule under test and disease.
        listed: The projects that the dictionaries have as approved.
        molecules: What they say of each molecule.
        verdicts: The user's corrections to outcomes.
        names: The molecule that each name's `drug_key` stands for.
    """

    facts: pd.DataFrame
    uses: pd.DataFrame
    entries: pd.DataFrame
    listed: pd.DataFrame
    molecules: pd.DataFrame
    verdicts: pd.DataFrame
    areas: Mapping[str, str | None]
    names: Mapping[str, str]
    n_studies: int
    day: pd.Timestamp

    @classmethod
    def of(cls, studies: Studies, dictionaries: Dictionaries, corrections: Corrections) -> Self:
        facts = trial_facts(studies)
        uses, names = molecules_given(studies, facts, dictionaries.drugs, corrections.drug_names(dictionaries))
        molecules = _looked_up(uses["molecule"].unique(), dictionaries.drugs)
        uses = uses[["nct_id", "molecule", "biological"]].assign(
            tested=is_tested(uses, facts, molecules),
            combination=uses.duplicated("nct_id", keep=False),
            known=facts["known"].reindex(uses["nct_id"]).to_numpy(),
        )
        tested = uses.loc[uses["tested"], ["nct_id", "molecule"]]
        testing = facts[facts.index.isin(tested["nct_id"])]
        treated = indications(studies, testing, dictionaries.diseases, corrections.disease_names(dictionaries))
        entries = testing[["earliest", "latest", "known"]].reset_index().merge(tested).merge(treated)
        pairs = {
            (molecule, disease)
            for kind in ("disease", "umbrella")
            for molecule, disease in entries[["molecule", kind]].dropna().itertuples(index=False)
        }
        areas = dict(sorted({disease.name: disease.area for _, disease in pairs}.items()))
        listed = listed_approvals(pairs, uses.groupby("molecule")["known"].min().to_dict(), dictionaries)
        verdicts = corrections.verdicts(dictionaries, names)
        return cls(facts, uses, entries, listed, molecules, verdicts, areas, names, len(studies), studies.known_at)


def _looked_up(names: Collection[str], drugs: Drugs) -> pd.DataFrame:
    """What the dictionaries say of each molecule, with the first year in which another drug had one of its targets."""
    approved: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for drug in drugs.by_name.values():
        if drug.first_approved:
            for target in drug.targets:
                approved[target].append((drug.first_approved, drug.name))
    rows = []
    for name in names:
        drug = drugs.by_name.get(name, Drug(name))
        years = [year for target in drug.targets for year, other in approved[target] if other != name]
        mechanism = SEPARATOR.join(drug.targets[:MAX_TARGETS]) or None
        rows.append((name in drugs.by_name, drug.first_approved, mechanism, drug.modality, min(years, default=None)))
    kinds = {
        "listed": bool,
        "first_approved": float,
        "mechanism": "str",
        "product_type": "str",
        "target_approved": float,
    }
    return pd.DataFrame(rows, index=pd.Index(names, dtype="str", name="molecule"), columns=list(kinds)).astype(kinds)
