"""Stretches of a table's history, and the outcomes that fell in each."""

from itertools import pairwise

import pandas as pd

from analysis.data import schema
from analysis.data.cohorts import last_day
from analysis.data.history import NEEDS_HISTORY, as_of, is_dated
from analysis.data.table import ProjectTable
from analysis.errors import UnsupportedError

VALIDATION_YEARS = 5
RECENT_YEARS = 2

type Period = tuple[pd.Timestamp, pd.Timestamp]  # after the first day, up to and including the second


def periods(table: ProjectTable) -> list[Period]:
    """The stretches between snapshots, or else the last calendar years."""
    if table.snapshots:
        return list(pairwise([*(snapshot.known_at for snapshot in table.snapshots), last_day(table)]))
    if not is_dated(table):
        raise UnsupportedError(NEEDS_HISTORY)
    last = last_day(table)
    return list(pairwise([*(pd.Timestamp(last.year - back, 12, 31) for back in range(VALIDATION_YEARS, 0, -1)), last]))


def recent_period(table: ProjectTable) -> Period:
    """The stretch since the last snapshot, or else the latest two years."""
    start, end = periods(table)[-1]
    return (start if table.snapshots else end - pd.DateOffset(years=RECENT_YEARS)), end


def period_label(period: Period) -> str:
    """`2019`, or `2018–2022`."""
    first, last = (period[0] + pd.Timedelta(days=1)).year, period[1].year
    return str(last) if first == last else f"{first}–{last}"


def decided_in(table: ProjectTable, period: Period) -> pd.DataFrame:
    """The rows that were decided in `period`, as they were described at its end.

    An outcome that is new in an export may be decades old. So one without a date counts only if the export before
    shows its project running in that clinical phase, or in an earlier one.
    """
    after = as_of(table, period[1]).rows
    after = after[schema.is_decided(after)]
    dated_within = after["outcome_date"] > period[0]
    if not table.snapshots:
        return after[dated_within]
    before = as_of(table, period[0]).rows
    running = schema.latest_rows(before[schema.is_ongoing(before)]).set_index("project_id")["phase"]
    was_running = after["project_id"].map(schema.phase_number(running)) <= schema.phase_number(after["phase"])
    return after[was_running | dated_within]
