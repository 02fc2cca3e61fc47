"""Features for projects that are on-going on a given day, made from what was known on that day."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from analysis.data import cohorts, schema
from analysis.data.table import ProjectTable
from analysis.data.visibility import known
from analysis.features.design import Encoder, source_column
from analysis.features.landscape import Landscape
from analysis.features.missing import HotDeck
from analysis.features.track_records import TrackRecords

YEARS_IN_PHASE = "years_in_phase"
# Success rates by phase need failures by phase. An export that gives the phase of fewer than this share has none.
MIN_PHASED_FAILURES = 0.5


class CohortDesign:
    """Describes on-going rows against the table as it stood on one day. A row never depends on its batch."""

    def __init__(self, table: ProjectTable, encoder: Encoder, excluded: Collection[str], with_rates: bool) -> None:
        self.day = cohorts.last_day(table)
        self.encoder = encoder
        self.excluded = excluded
        self.with_rates = with_rates
        self.records = TrackRecords().fit(table.rows)
        self.landscape = Landscape().fit(table.rows.drop(columns=list(excluded), errors="ignore"))

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        parts = [self._records(rows), self.landscape.transform(rows), self.encoder.transform(rows)]
        frame = pd.concat(parts, axis="columns")
        frame = frame[[name for name in frame if source_column(name) not in self.excluded]]
        return frame.assign(**{YEARS_IN_PHASE: cohorts.years_in_phase(rows, self.day)})

    def _records(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rates as their lead over the phase's, which itself moves as a young table's slower outcomes come in."""
        records = self.records.transform(rows)
        elsewhere = records.filter(regex=":elsewhere$")
        if not self.with_rates:
            return elsewhere
        leads = records.filter(regex=":rate$").sub(self.records.phase_rate(rows), axis="index")
        return pd.concat([leads.rename(columns=lambda name: name.replace(":rate", ":lead")), elsewhere], axis="columns")


def describe_cohorts(
    table: ProjectTable, excluded: Collection[str], unphased_stops: cohorts.UnphasedStops, seed: int
) -> tuple[CohortDesign, pd.DataFrame, pd.DataFrame]:
    """The design for today's rows; the rows to learn from, with `passed`, `cutoff` and `window`; and their features.

    Each cohort is followed to the next cut-off, so a project and phase counts once: at the last cut-off before it
    was decided.
    """
    days = [*cohorts.cutoffs(table), cohorts.last_day(table)]
    encoder = Encoder().fit(table.rows[table.rows["phase"].isin(schema.PHASES)])
    with_rates = all(map(_has_phase_rates, (*table.snapshots, table)))
    deck = _deck(table, seed)
    described, features = [], []
    for then, later in pairwise(known(cohorts.view(table, day)) for day in days):
        rows = cohorts.cohort(then, later)
        rows = rows.assign(passed=cohorts.passed(rows["fate"], unphased_stops)).dropna(subset="passed")
        if rows.empty:
            continue
        design = CohortDesign(then, encoder, excluded, with_rates)
        features.append(design.transform(deck.transform(rows) if cohorts.is_rolled_back(table, design.day) else rows))
        described.append(rows.assign(cutoff=design.day, window=(cohorts.last_day(later) - design.day) / cohorts.YEAR))
    if not described:
        raise cohorts.no_outcomes()
    rows, frame = (pd.concat(parts, ignore_index=True) for parts in (described, features))
    once = ~rows.duplicated(["project_id", "phase"], keep="last")  # between snapshots, a stopped project can revive
    return CohortDesign(table, encoder, excluded, with_rates), rows[once], frame[once]


def without_telling_blanks(table: ProjectTable, seed: int) -> ProjectTable:
    """A rolled-back table with its undated blanks filled: they are today's, and failures tend to lose their records."""
    return replace(table, rows=_deck(table, seed).transform(table.rows))


def _deck(table: ProjectTable, seed: int) -> HotDeck:
    undated = [name for name, column in table.columns.items() if not column.dated_by or name in schema.STATE]
    return HotDeck(seed).fit(table.rows[undated])


def _has_phase_rates(table: ProjectTable) -> bool:
    phases = table.rows.loc[table.rows["status"] == schema.FAILED, "phase"]
    return bool((phases != schema.UNKNOWN).mean() >= MIN_PHASED_FAILURES)
