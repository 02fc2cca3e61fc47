"""When each project was approved. ChEMBL says in which indications a drug is approved, but not since when."""

from collections.abc import Iterable, Mapping

import pandas as pd

from analysis.data.dictionaries import Dictionaries, Disease
from analysis.data.registry.attempts import SEPARATOR

REVIEW = pd.Timedelta(days=365)  # from the end of the pivotal trial to approval


def year_end(years: pd.Series) -> pd.Series:
    """A year stands for its last day, so that no approval is known before it happened."""
    return pd.to_datetime(years.astype("Int64").astype("str") + "-12-31", format="%Y-%m-%d").astype("datetime64[us]")


def listed_approvals(
    pairs: Iterable[tuple[str, Disease]], first_seen: Mapping[str, pd.Timestamp], dictionaries: Dictionaries
) -> pd.DataFrame:
    """The `earliest` day on which each approved molecule and disease can have been, and whether that day is `exact`."""
    listed = {}
    for molecule, disease in pairs:
        if (drug := dictionaries.drugs.by_name.get(molecule)) and drug.first_approved:
            uses = [use for use in map(dictionaries.diseases.by_name.__getitem__, drug.approved_for) if not use.broad]
            matching = {use.name for use in uses if disease.broad or disease.name in (use.name, *use.above)}
            first = min([pd.Timestamp(drug.first_approved, 12, 31), *(day for _, day in drug.approved_on)])
            stated = [day for name, day in drug.approved_on if name in matching and not disease.broad]
            if disease.broad or matching:
                # A drug's only indication was approved in its first year. So, as far as the records can tell, were
                # those of a drug that was on sale before they begin: its trials there are no attempts at approval.
                exact = bool(stated) or len(matching) == len(uses) or first < first_seen[molecule]
                listed[molecule + SEPARATOR + disease.name] = min(stated, default=first), exact
    frame = pd.DataFrame(listed.values(), index=pd.Index(listed, dtype="str"), columns=["earliest", "exact"])
    return frame.astype({"earliest": "datetime64[us]", "exact": bool}).sort_index()


def approvals(attempts: pd.DataFrame, trials: pd.DataFrame, listed: pd.DataFrame) -> pd.Series:
    """The day of approval, by project. It may lie after the day of the records.

    Where it is not known, it is put a year after the primary completion of the first trial in the project's highest
    phase that was not terminated.
    """
    tried = attempts[attempts["project_id"].isin(listed.index)]
    tried = tried[tried["number"] == tried.groupby("project_id")["number"].transform("max")]
    tried = tried.join(trials[["primary_completion", "status"]], on="nct_id")
    tried = tried.assign(stopped=tried["status"] == "TERMINATED").sort_values(["stopped", "primary_completion"])
    pivotal = tried.drop_duplicates("project_id").set_index("project_id")["primary_completion"].reindex(listed.index)
    return (pivotal + REVIEW).clip(lower=listed["earliest"]).mask(listed["exact"], listed["earliest"]).dropna()
