"""From the registry's records to events: first all that needs no rule, then the rules."""

from collections import defaultdict

import pandas as pd

from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries import Dictionaries, Disease, Drug
from analysis.data.dictionaries.drugs import Drugs
from analysis.data.dictionaries.ontology import CANCER
from analysis.data.registry.approvals import approvals
from analysis.data.registry.attempts import attempts
from analysis.data.registry.facts import trial_facts
from analysis.data.registry.indications import indications
from analysis.data.registry.molecules import molecules_given
from analysis.data.registry.tested import is_tested
from analysis.data.registry.trials import Trials
from analysis.data.schema import SEPARATOR
from analysis.settings.registry import RegistrySettings

MAX_TARGETS = 3


def derive(studies: Studies, dictionaries: Dictionaries, rules: RegistrySettings) -> Trials:
    facts = trial_facts(studies)
    uses, names = molecules_given(studies, facts, dictionaries.drugs, {})
    molecules = _looked_up(uses["molecule"].unique(), dictionaries.drugs)
    uses = uses.assign(
        tested=is_tested(uses, facts, molecules["first_approved"]),
        combination=uses.duplicated("nct_id", keep=False),
        known=facts["known"].reindex(uses["nct_id"]).to_numpy(),
    )[["nct_id", "molecule", "tested", "biological", "combination", "known"]]
    tested = uses.loc[uses["tested"], ["nct_id", "molecule"]]
    testing = facts[facts.index.isin(tested["nct_id"])]
    treated = indications(studies, testing, dictionaries.diseases, {})
    entries = testing[["earliest", "latest", "known"]].reset_index().merge(tested).merge(treated)
    tried = attempts(entries, molecules, rules)
    approved = approvals(tried, facts, dictionaries)
    diseases = {*treated["disease"], *treated["umbrella"].dropna()}
    areas = {disease.name: _areas(disease) for disease in sorted(diseases, key=lambda disease: disease.name)}
    day = studies.known_at
    return Trials(facts, uses, tried, approved[approved <= day], molecules, areas, names, rules, day)


def _looked_up(names, drugs: Drugs) -> pd.DataFrame:
    """What the dictionaries say of each molecule, with the first year in which another drug had one of its targets."""
    approved = defaultdict(list)
    for drug in drugs.by_name.values():
        for target in drug.targets if drug.first_approved else ():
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


def _areas(disease: Disease) -> str | None:
    if CANCER in disease.areas:
        return "Oncology"
    areas = [area for area in disease.areas if area != "phenotype"] or disease.areas
    return SEPARATOR.join(area.capitalize().replace("Phenotype", "Signs and symptoms") for area in areas) or None
