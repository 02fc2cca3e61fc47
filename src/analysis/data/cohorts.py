"""Cohorts: the projects on-going at a cut-off, described as they were then, with what became of them."""

from dataclasses import replace
from typing import Literal

import pandas as pd

from analysis.data.history import NEEDS_HISTORY, as_of, has_history, is_dated
from analysis.data.schema import FAILED, ONGOING, SUCCEEDED, UNKNOWN
from analysis.data.table import ProjectTable
from analysis.errors import UnsupportedError

UnphasedStops = Literal["failed", "excluded"]

UNDECIDED, LOST, MOVED_BACK, UNPHASED = "undecided", "lost", "moved_back", "stopped_unphased"
PARTLY_STOPPED = "partly_stopped"
FATES = (SUCCEEDED, FAILED, UNPHASED, PARTLY_STOPPED, UNDECIDED, LOST, MOVED_BACK)

YEAR = pd.Timedelta(days=365.25)
# Older cohorts say little about today's projects, and each one costs a pass over the table.
MAX_YEARS_BACK = 15


def cohort(then: ProjectTable, later: ProjectTable) -> pd.DataFrame:
    """The rows on-going in `then`, each with its `fate` in `later`."""
    rows = then.ongoing()
    return rows.assign(fate=fates(rows, later))


def fates(rows: pd.DataFrame, later: ProjectTable) -> pd.Series:
    """What `later` says of rows that were on-going before it.

    A project is lost if `later` does not list it, and has moved back if `later` lists it in an earlier phase. Where
    `later` cannot tell a failure, a stop is only partial: the project has not advanced, and may still be running.
    """
    key = ["project_id", "phase"]
    listed = later.rows[[*key, "status"]]
    status = rows[key].merge(listed, how="left")["status"].set_axis(rows.index)
    unphased = listed[listed["phase"] == UNKNOWN].set_index("project_id")["status"]
    ids = rows["project_id"].astype(object)  # `isin` is many times slower on Arrow's strings
    fate = pd.Series(MOVED_BACK, index=rows.index).case_when(
        [
            (status == ONGOING, UNDECIDED),
            (status.notna(), status),
            (ids.isin(unphased.index[unphased == FAILED]), UNPHASED),
            (ids.isin(unphased.index), UNDECIDED),
            (~ids.isin(listed["project_id"]), LOST),
        ]
    )
    return fate if later.source.tells_failures else fate.replace([FAILED, UNPHASED], PARTLY_STOPPED)


def passed(fate: pd.Series, unphased_stops: UnphasedStops) -> pd.Series:
    """1 for a success, 0 for a failure, and NaN for a fate that is neither."""
    outcomes = {SUCCEEDED: 1.0, FAILED: 0.0} | ({UNPHASED: 0.0} if unphased_stops == "failed" else {})
    return fate.map(outcomes).astype(float)


def no_outcomes() -> UnsupportedError:
    """The error for a history in which nothing was decided."""
    return UnsupportedError("No project that was on-going at an earlier date has been decided since.")


def cutoffs(table: ProjectTable) -> list[pd.Timestamp]:
    """The dates on which cohorts start, oldest first: each snapshot's, and whole years back if the table has dates."""
    if not has_history(table):
        raise UnsupportedError(NEEDS_HISTORY)
    dates = [last_day(snapshot) for snapshot in table.snapshots]
    if is_dated(table):
        yearly = (last_day(table) - pd.DateOffset(years=back) for back in range(1, MAX_YEARS_BACK + 1))
        first = table.rows["phase_start"].min()
        dates += [day for day in yearly if day > first and all(abs(day - taken) > YEAR / 2 for taken in dates)]
    return sorted(dates)


def view(table: ProjectTable, date: pd.Timestamp) -> ProjectTable:
    """The table on exactly `date`: the snapshot of that day, or else rolled back rather than an older snapshot."""
    if pd.isna(date) or date >= last_day(table):  # a table without any date has no last day
        return table
    has_snapshot = any(snapshot.known_at == date for snapshot in table.snapshots)
    return as_of(table if has_snapshot or not is_dated(table) else replace(table, snapshots=()), date)


def is_rolled_back(table: ProjectTable, date: pd.Timestamp) -> bool:
    """Whether `view` has to reconstruct the table of `date` so that undated columns keep today's blanks."""
    exact = table.events is not None and table.events.dates_every_value
    return is_dated(table) and not exact and all(snapshot.known_at != date for snapshot in table.snapshots)


def last_day(table: ProjectTable) -> pd.Timestamp:
    """The day that the table describes: `known_at`, or else its latest date."""
    return table.known_at or table.rows[["phase_start", "outcome_date"]].max().max()


def years_in_phase(rows: pd.DataFrame, date: pd.Timestamp | pd.Series) -> pd.Series:
    """How long each row had been in its phase on `date`; NaN without a start."""
    return ((date - rows["phase_start"]) / YEAR).clip(lower=0)


def spells(table: ProjectTable, phase: str) -> pd.DataFrame:
    """The `years` that each dated row spent in `phase` so far, and `passed`: 1, 0, or NaN while it runs."""
    rows = table.rows[table.rows["phase"] == phase]
    end = rows["outcome_date"].mask(rows["status"] == ONGOING, last_day(table))
    frame = pd.DataFrame({"years": years_in_phase(rows, end), "passed": passed(rows["status"], "excluded")})
    return frame.dropna(subset="years")
