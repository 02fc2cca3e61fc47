"""The projects that were on-going on a day, described by what was known on that day."""

from dataclasses import replace

import pandas as pd

from analysis.data import cohorts, schema
from analysis.data.history import is_dated
from analysis.data.table import ProjectTable
from analysis.data.visibility import known
from analysis.features.landscape import Landscape
from analysis.features.missing import HotDeck

YEARS_IN_PHASE = "years_in_phase"
TRIAL_RUNNING = "trial_running"  # a column of the sources that infer a failure from years without a trial


class Cohort:
    """One day of a table's history. It holds nothing that became known later.

    Attributes:
        table: All that a forecast could see on `day`.
        rows: The projects that were on-going.
        context: What surrounded them, as `describe` gives it.
        tells_failures: Whether a project that stops is soon known to have failed. If not, only an advance is evidence.
    """

    def __init__(self, table: ProjectTable, day: pd.Timestamp, seed: int) -> None:
        self.day, self.table = day, known(replace(cohorts.view(table, day), snapshots=(), events=None))
        if day < cohorts.last_day(table) and cohorts.is_rolled_back(table, day):
            self.table = replace(self.table, rows=without_telling_blanks(self.table, self.table.rows, seed))
        self.rows = self.table.ongoing()
        self.is_dated = is_dated(self.table)
        self.tells_failures = self.table.source.tells_failures and TRIAL_RUNNING not in self.rows
        self._landscape = Landscape().fit(self.table.rows.drop(columns=list(table.withheld), errors="ignore"))
        counts = self._landscape.transform(self.rows)
        self._typical = counts.groupby(self.rows["phase"]).mean()
        self.context = self._relative(counts, self.rows)

    def describe(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The landscape of on-going rows, and their years in phase. A row never depends on its batch."""
        return self._relative(self._landscape.transform(rows), rows)

    def _relative(self, counts: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        # Every count grows with the table, so a model would take it for the date.
        leads = counts - self._typical.reindex(rows["phase"]).to_numpy()
        return leads.assign(**{YEARS_IN_PHASE: cohorts.years_in_phase(rows, self.day)})


def is_active(rows: pd.DataFrame) -> pd.Series:
    """Which rows are not known to be idle: without a trial, and on their way to counting as failed."""
    return rows[TRIAL_RUNNING].astype(float) != 0 if TRIAL_RUNNING in rows else pd.Series(True, rows.index)


def without_telling_blanks(table: ProjectTable, rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Past rows with their undated blanks filled: those are today's, and failures tend to lose their records."""
    undated = [name for name, column in table.columns.items() if not column.dated_by or name in schema.STATE]
    return HotDeck(seed).fit(rows.filter(undated)).transform(rows)
