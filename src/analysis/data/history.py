"""The table as it was known on an earlier date, rolled back from its dates or taken from a snapshot."""

from dataclasses import replace

import pandas as pd

from analysis.data import schema
from analysis.data.schema import FAILED, ONGOING, SUCCEEDED
from analysis.data.table import ProjectTable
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
    return replace(table, rows=_rolled_back(table, date), known_at=date, snapshots=())


def known_at_start(table: ProjectTable) -> pd.DataFrame:
    """The table's rows without their late features: each row as it stood when its phase began."""
    rows = table.rows.drop(columns=list(table.source.late), errors="ignore")
    return hide_own_phase(_hide_after(rows, rows["phase_start"]), pd.Series(True, index=rows.index))


def late_features(table: ProjectTable) -> list[str]:
    """The features that can hold something recorded after a phase began."""
    return [
        name
        for name in schema.feature_columns(table.rows)
        if name in table.source.late or schema.phase_of(name) or name + schema.DATE_SUFFIX in table.rows
    ]


def hide_own_phase(rows: pd.DataFrame, where: pd.Series) -> pd.DataFrame:
    """Blank each `phase2_x` on the phase II rows that `where` marks, and likewise for the other phases."""
    arisen = {name: phase for name in rows if (phase := schema.phase_of(name))}
    return rows.assign(**{name: rows[name].mask(where & (rows["phase"] == phase)) for name, phase in arisen.items()})


def _rolled_back(table: ProjectTable, date: pd.Timestamp) -> pd.DataFrame:
    rows = table.rows.drop(columns=list(table.source.late), errors="ignore")
    ended = rows["outcome_date"] <= date
    running = (rows["phase_start"] <= date) & ((rows["status"] == ONGOING) | (rows["outcome_date"] > date))
    rows = hide_own_phase(rows.assign(status=rows["status"].mask(running, ONGOING)), running)
    return _hide_after(rows[ended | running], date)


def _hide_after(rows: pd.DataFrame, date: pd.Timestamp | pd.Series) -> pd.DataFrame:
    """Undo each dated feature that cannot be shown to have been true by `date`.

    A yes/no feature reads "no" until its date, even where it is blank: a blank that only some projects keep would
    say which ones never got the "yes".
    """
    hidden: dict[str, pd.Series] = {}
    for name in schema.feature_columns(rows):
        if (dated := name + schema.DATE_SUFFIX) in rows:
            known = rows[dated] <= date
            before = False if pd.api.types.is_bool_dtype(rows[name]) else None
            hidden |= {name: rows[name].where(known, before), dated: rows[dated].where(known)}
    return rows.assign(**hidden)
