"""Each trial as an attempt at one phase of one or more projects."""

import pandas as pd

from analysis.settings.registry import RegistrySettings

SEPARATOR = " | "
A_YEAR = pd.Timedelta(days=365)


def project_id(molecule: pd.Series, indication: pd.Series) -> pd.Series:
    return molecule.astype("str") + SEPARATOR + indication.astype("str")


def attempts(entries: pd.DataFrame, molecules: pd.DataFrame, rules: RegistrySettings) -> pd.DataFrame:
    """One row a project and trial, with the phase as a `number`, in the order in which they became known.

    `entries` has a row for each trial, drug under test and disease. A trial is a project's `own` if it is in its very
    indication. One in a narrower or wider indication can keep the project alive and pass its phase, but starts none.
    """
    entries = entries.assign(number=_phase_numbers(entries, rules.combined_phases))
    diseases = entries["disease"].mask((entries["number"] == 1) & entries["umbrella"].notna(), entries["umbrella"])
    own = entries[["nct_id", "molecule", "number", "known"]].assign(
        indication=pd.array([disease.name for disease in diseases], dtype="str"),
        broad=pd.array([disease.broad for disease in diseases], dtype=bool),
    )
    own = own.assign(project_id=project_id(own["molecule"], own["indication"]))
    own = own.drop_duplicates(["project_id", "nct_id"])
    # A phase III trial always has a disease in view. If the record does not say which, it cannot be judged.
    own = own[~own["broad"] | ((own["number"] < 3) & (rules.all_comers == "own project"))]

    # What is tried with a drug long after its launch extends or copies a product.
    on_sale = own["known"].dt.year - own.join(molecules, on="molecule")["first_approved"]
    own = own.assign(established=on_sale > rules.established_years)
    projects = own.loc[~own["established"], ["project_id", "molecule", "indication", "broad"]].drop_duplicates()
    pairs = projects.merge(
        own.drop_duplicates("project_id")[["molecule", "indication"]], on="molecule", suffixes=("", "_of")
    )
    above = {disease.name: disease.above for disease in diseases if not disease.broad}
    related = [
        one == other or broad or (other in above and (one in above[other] or other in above[one]))
        for one, other, broad in zip(
            *(pairs[name].tolist() for name in ("indication", "indication_of", "broad")), strict=True
        )
    ]
    trials = own[["nct_id", "molecule", "indication", "number", "known", "established"]].rename(
        columns={"indication": "indication_of"}
    )
    linked = trials.merge(pairs[pd.array(related, dtype=bool)])
    linked = linked.assign(own=(linked["indication"] == linked.pop("indication_of")) & ~linked.pop("established"))
    linked = linked.sort_values(["known", "nct_id", "own", "project_id"], ascending=[True, True, False, True])
    return linked.drop_duplicates(["project_id", "nct_id"], ignore_index=True)


def _phase_numbers(entries: pd.DataFrame, rule: str) -> pd.Series:
    """That a first trial is called phase I/II is no sign that phase I was passed. After a year of phase I, it is."""
    if rule != "by history":
        return entries["earliest" if rule == "earlier" else "latest"]
    numbers = entries["earliest"]
    for phase in (1, 2):
        since = entries["known"].where(numbers >= phase).groupby(entries["molecule"]).transform("min")
        moves_up = (entries["earliest"] == phase) & (entries["known"] >= since + A_YEAR)
        numbers = numbers.mask(moves_up, entries["latest"])
    return numbers
