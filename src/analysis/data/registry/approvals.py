"""When each project was approved. ChEMBL says in which indications a drug is approved, but not since when."""

import pandas as pd

from analysis.data.dictionaries import Dictionaries

REVIEW = pd.Timedelta(days=365)  # from the end of the pivotal trial to approval


def year_end(years: pd.Series) -> pd.Series:
    """A year stands for its last day, so that no approval is known before it happened."""
    return pd.to_datetime(years.astype("Int64").astype("str") + "-12-31", format="%Y-%m-%d").astype("datetime64[us]")


def approvals(attempts: pd.DataFrame, trials: pd.DataFrame, dictionaries: Dictionaries) -> pd.Series:
    """The estimated day of approval, by project. It may lie after the day of the records.

    A drug's only indication was approved in the drug's first year. Any other is dated a year after the first trial in
    the project's highest phase reached its primary completion, and no earlier than that first year.
    """
    drugs, diseases = dictionaries.drugs.by_name, dictionaries.diseases.by_name
    years, exact = {}, set()
    projects = attempts.drop_duplicates("project_id")[["project_id", "molecule", "indication", "broad"]]
    for project, molecule, indication, broad in projects.itertuples(index=False):
        if (drug := drugs.get(molecule)) and drug.first_approved:
            listed = [diseases[name] for name in drug.approved_for if not diseases[name].broad]
            matching = [disease for disease in listed if indication in (disease.name, *disease.above)]
            if broad or matching:
                years[project] = drug.first_approved
            if broad or (matching and len(matching) == len(listed)):
                exact.add(project)
    first = year_end(pd.Series(years, dtype=float))
    tried = attempts[attempts["project_id"].isin(first.index)].join(
        trials[["primary_completion", "status"]], on="nct_id"
    )
    tried = tried[tried["number"] == tried.groupby("project_id")["number"].transform("max")]
    tried = tried.assign(stopped=tried["status"] == "TERMINATED").sort_values(["stopped", "primary_completion"])
    pivotal = tried.drop_duplicates("project_id").set_index("project_id")["primary_completion"].reindex(first.index)
    return (pivotal + REVIEW).clip(lower=first).mask(first.index.isin(exact), first).dropna()
