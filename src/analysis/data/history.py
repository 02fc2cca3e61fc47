"""The table as it was known on an earlier date: from a snapshot, from its events, or rolled back from its dates."""

from dataclasses import replace

import pandas as pd

from analysis.data import schema
from analysis.data.columns import Known
from analysis.data.events import KEY, begun_by
from analysis.data.schema import FAILED, ONGOING, SUCCEEDED
from analysis.data.table import ProjectTable
from analysis.data.visibility import before_own_dates, without_own_phase
from analysis.errors import UnsupportedError

# Rolling back drops the rows that it cannot place in time. If one outcome lost many more than the other, the past
# would look better or worse than it was.
MIN_DATED_SHARE = 0.9

NEEDS_HISTORY = (
    "This needs the table's history: `phase1_start`, `phase2_start`, `phase3_start` and `outcome_date` for nine in "
    "ten successes and failures, or earlier exports named in `snapshots`."
)


def is_dated(table: ProjectTable) -> bool:
    """Whether the table's dates are complete enough to roll it back."""
    started = table.rows[table.rows["phase_start"].notna()]
    shares = started["outcome_date"].notna().groupby(started["status"]).mean().reindex([SUCCEEDED, FAILED])
    failures = table.rows[schema.is_decided(table.rows) & (table.rows["status"] == FAILED)]
    return bool((shares >= MIN_DATED_SHARE).all() and failures["phase_start"].notna().mean() >= MIN_DATED_SHARE)


def has_history(table: ProjectTable) -> bool:
    """Whether `as_of` can show the table's past."""
    return bool(table.snapshots) or is_dated(table)


def as_of(table: ProjectTable, date: pd.Timestamp | str) -> ProjectTable:
    """The table as it was known on `date`.

    Snapshots come first, because they show what was really known: the result is the latest one taken by `date`.
    """
    date = pd.Timestamp(date)
    if table.known_at is not None and date >= table.known_at:
        return table
    earlier = tuple(s for s in table.snapshots if s.known_at is not None and s.known_at <= date)
    if earlier:
        return replace(earlier[-1], snapshots=earlier[:-1])
    if not is_dated(table):
        raise UnsupportedError(f"No snapshot is as old as {date:%Y-%m-%d}." if table.snapshots else NEEDS_HISTORY)
    events = table.events and table.events.until(date)
    rows = _joined(events.rows(), table, date) if events else _rolled_back(table, date)
    columns = {name: column for name, column in table.columns.items() if column.known != Known.EXPORT and name in rows}
    rows = without_own_phase(rows[list(columns)], columns, rows["status"] == ONGOING)
    return replace(table, rows=before_own_dates(rows, columns, date), known_at=date, snapshots=(), events=events)


def _rolled_back(table: ProjectTable, date: pd.Timestamp) -> pd.DataFrame:
    """Dates tell how far each project had come, but not what a column that keeps changing said then."""
    changing = [name for name, column in table.columns.items() if column.known == Known.CURRENT]
    return begun_by(table.rows.drop(columns=changing), date)


def _joined(derived: pd.DataFrame, table: ProjectTable, date: pd.Timestamp) -> pd.DataFrame:
    """The rows that events give, for the table's own projects and with any columns that were added to it."""
    today = _rolled_back(table, date)
    if table.is_selection:
        derived = derived[derived["project_id"].isin(table.rows["project_id"])]
    return derived.merge(today[[*KEY, *today.columns.difference(derived.columns)]], how="left", on=KEY)
