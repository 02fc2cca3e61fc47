"""From the names in a list to those of the table."""

import pandas as pd

from analysis.data import pharmaprojects
from analysis.data.assets.by_drug import match_by_drug
from analysis.data.assets.by_target import match_by_target
from analysis.data.assets.matches import Matched
from analysis.data.assets.names import Names, Sponsors, target_key
from analysis.data.dictionaries.spelling import words
from analysis.data.registry import Trials
from analysis.data.table import ProjectTable


def match(assets: pd.DataFrame, table: ProjectTable) -> Matched:
    """The assets under the table's names, with all that those names bring."""
    matched = Matched(assets.copy())
    if "company" in table.columns:
        matched.rename("company", Sponsors(table.rows["company"]).find)
    if isinstance(table.events, Trials):
        match_by_drug(matched, table.rows, table.events)
    elif table.source.name == pharmaprojects.SOURCE.name:
        match_by_target(matched, table)
    else:
        _match_by_spelling(matched, table.rows)
    return matched


def _match_by_spelling(matched: Matched, rows: pd.DataFrame) -> None:
    """A table of one's own needs no dictionary, and so no download. A new drug or target is nothing amiss there."""
    unknown = matched.rename("indication", Names(rows["indication"], lambda name: frozenset(words(name))).find)
    if "mechanism" in rows:
        matched.rename("mechanism", Names(rows["mechanism"], target_key).find)
    parents = rows.columns.intersection(["market", "therapeutic_area"])
    matched.fill(
        rows.groupby("indication")[parents].first().reindex(matched.assets["indication"]).set_axis(unknown.index)
    )
    # A parent's record serves for an unknown indication.
    placed = sum(matched.assets[name].isin(rows[name].dropna().unique()) for name in parents)
    matched.doubt(unknown & (placed == 0))
