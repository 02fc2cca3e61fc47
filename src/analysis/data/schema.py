"""The fixed columns of the project table, and the values that they take."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

PHASES = ("I", "II", "III")
# Projects in these two belong to no clinical phase. They are never modelled, but they are part of the landscape.
PRECLINICAL, UNKNOWN = "preclinical", "unknown"
FILED, APPROVED = "filed", "approved"
STAGES = (PRECLINICAL, *PHASES, FILED, APPROVED)

ONGOING, FAILED, SUCCEEDED = "ongoing", "failed", "succeeded"
STATUSES = (SUCCEEDED, FAILED, ONGOING)

IDENTITY = ("project_id", "molecule")
CATEGORIES = ("company", "indication", "market", "therapeutic_area", "mechanism", "product_type")
PHASE_STARTS = {"I": "phase1_start", "II": "phase2_start", "III": "phase3_start"}
REVIEW = "review_status"  # on the phase III row of a project that has been filed
STATE = ("phase", "status", "phase_start", "outcome_date", REVIEW)

# A category with several values holds them in one string, joined by this.
SEPARATOR = "; "


def positions(texts: pd.Series, among: Collection[str]) -> NDArray:
    """Each text's position, or -1. A long column has few distinct texts, and only those are looked up."""
    codes, distinct = pd.factorize(texts)
    return np.append(pd.Index(among).get_indexer(distinct), -1)[codes]


def phase_number(phase: pd.Series) -> pd.Series:
    """Stages as numbers: 0 for preclinical, 1 to 3 for the phases, 4 and 5 beyond them, NaN where unknown."""
    numbers = positions(phase, STAGES)
    return pd.Series(np.where(numbers < 0, np.nan, numbers), phase.index, name=phase.name)


def feature_columns(rows: pd.DataFrame) -> list[str]:
    """The features among rows that `visibility` has passed: all but their identity, state, categories and dates."""
    reserved = {*IDENTITY, *CATEGORIES, *STATE}
    return [name for name in rows if name not in reserved and not pd.api.types.is_datetime64_any_dtype(rows[name])]


def category_columns(rows: pd.DataFrame) -> list[str]:
    """The categories that the table has."""
    return [name for name in CATEGORIES if name in rows]


def members(category: pd.Series) -> pd.Series:
    """One entry for each value of a category, under the index of its row. Missing values are left out."""
    filled = category.dropna().astype("str")
    if not filled.str.contains(SEPARATOR, regex=False).any():  # the usual case, and far quicker
        return filled
    return filled.str.split(SEPARATOR, regex=False).explode().astype("str")


def is_decided(rows: pd.DataFrame) -> pd.Series:
    """Which rows have passed or failed a clinical phase."""
    return rows["phase"].isin(PHASES) & (rows["status"] != ONGOING)


def is_ongoing(rows: pd.DataFrame) -> pd.Series:
    """Which rows are running in a clinical phase."""
    return rows["phase"].isin(PHASES) & (rows["status"] == ONGOING)


def outcomes(rows: pd.DataFrame) -> pd.Series:
    """1 where the row's phase was passed, else 0."""
    return (rows["status"] == SUCCEEDED).astype(int)


def latest_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Each project's row for its most advanced phase."""
    order = phase_number(rows["phase"]).fillna(-1).argsort(kind="stable")
    return rows.iloc[order].drop_duplicates("project_id", keep="last").sort_index()


def spell(value: object) -> str:
    """A feature's value in words.

    >>> spell(True), spell(1500.0), spell("Oral")
    ('yes', '1,500', 'Oral')
    """
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    return f"{value:,.10g}" if isinstance(value, float) else str(value)
