"""Whether a project has values that the model has not learned from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.data import schema
from analysis.data.table import ProjectTable
from analysis.features.cohort_design import is_active

IDLE = "No trial is running, and few such projects resume. The base rate is that of projects with one."


def describing_columns(rows: pd.DataFrame, excluded: Sequence[str]) -> list[str]:
    """The categories and features that a model may see."""
    return [name for name in schema.category_columns(rows) + schema.feature_columns(rows) if name not in excluded]


def cautions(table: ProjectTable, rows: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """For each row, in words: that it is idle, and the values that no decided project has had. Else empty."""
    decided = table.rows[schema.is_decided(table.rows)]
    plain = rows.reset_index(drop=True)
    notes = pd.Series(np.where(is_active(plain), "", f"{IDLE} "), plain.index, "str")
    for name in columns:
        if decided[name].isna().all():
            continue
        if pd.api.types.is_float_dtype(decided[name]):
            odd = (plain[name] < decided[name].min()) | (plain[name] > decided[name].max())
            notes += np.where(odd, f"{table.label(name)} is outside the range of decided projects. ", "")
        elif name in schema.CATEGORIES:
            seen = schema.members(plain[name]).isin(schema.members(decided[name]).unique()).groupby(level=0).any()
            odd = ~seen.reindex(plain.index, fill_value=True)
            notes += np.where(odd, f"{table.label(name)} has no decided project. ", "")
    return notes.str.rstrip().set_axis(rows.index)
