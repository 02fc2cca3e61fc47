"""What a forecast learns from: projects as they stood at earlier cut-offs, and what is seen of their outcomes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.data import cohorts, schema
from analysis.data.cohorts import LOST, MOVED_BACK, UNDECIDED, UnphasedStops
from analysis.data.schema import SUCCEEDED
from analysis.data.table import ProjectTable
from analysis.data.visibility import known, known_at_start
from analysis.features.cohort_design import YEARS_IN_PHASE, Cohort, is_active, without_telling_blanks
from analysis.features.draws import group_keys
from analysis.models.durations import Durations

UNKNOWN_AGE = 1.0  # years
MIN_COHORTS = 3
TINY = 1e-6  # keeps logarithms finite


@dataclass(frozen=True)
class Lessons:
    """Three frames under one index.

    Attributes:
        rows: The projects' columns, as they were.
        context: Their landscape and years in phase.
        seen: The `cutoff`, `phase`, `fate`, whether the project was `active`, and its `group` of related projects.
            `passed` is what a test scores, or NaN. `evidence` is the log likelihood ratio of passing in the end against
            failing: ±inf for a known outcome. Where `passed` means advanced so far, `reach` is the share of the
            successes that have shown by now; elsewhere it is 1.
    """

    rows: pd.DataFrame
    context: pd.DataFrame
    seen: pd.DataFrame

    @classmethod
    def of_cohorts(
        cls,
        past: Sequence[Cohort],
        now: Cohort,
        durations: Mapping[str, Durations],
        stops: UnphasedStops,
        failures: bool,
    ) -> Self:
        """Each past cohort in turn, followed up to `now`.

        An undecided project is no failure, but it is evidence: whichever outcome takes longer has become likelier.
        Without `failures`, all that counts is whether it has advanced yet, against how many of those that will, have.
        """
        rows = pd.concat([then.rows for then in past], ignore_index=True)
        context = pd.concat([then.context for then in past], ignore_index=True)
        cutoffs = pd.DatetimeIndex([then.day for then in past]).repeat([len(then.rows) for then in past])
        fate, waited = cohorts.fates(rows, now.table), ((now.day - cutoffs) / cohorts.YEAR).to_numpy()
        # Without dates, an undecided project says nothing, and an advance counts only if it has been seen.
        slow_success, slow_failure = np.full(len(rows), float(failures)), np.ones(len(rows))
        for phase, curves in durations.items():
            here = (rows["phase"] == phase).to_numpy()
            slow_success[here], slow_failure[here] = curves.still_running(ages_of(context[here]), waited[here])
        if failures:
            passed, reach = cohorts.passed(fate, stops), np.ones(len(rows))
            waiting = np.log(slow_success.clip(TINY) / slow_failure.clip(TINY))
            evidence = _certain(passed).mask(fate == UNDECIDED, waiting)
        else:
            passed, reach = (fate == SUCCEEDED).astype(float).mask(fate.isin([LOST, MOVED_BACK])), 1 - slow_success
            evidence = _certain(passed).mask(passed == 0, np.log(slow_success.clip(TINY)))
        seen = _identify(rows, now.table).assign(cutoff=cutoffs, fate=fate, passed=passed, reach=reach)
        return cls(rows, context, seen.assign(evidence=evidence.fillna(0)))

    @classmethod
    def of_decided(cls, table: ProjectTable, seed: int) -> Self:
        """The decided projects as they stood when their phase began, for a table with too little history."""
        rows = known_at_start(table).filter(known(table).columns)
        rows = without_telling_blanks(table, rows[schema.is_decided(rows)], seed)
        passed = schema.outcomes(rows).astype(float)
        seen = _identify(rows, table).assign(
            cutoff=pd.NaT, fate=rows["status"], passed=passed, evidence=_certain(passed)
        )
        return cls(rows, pd.DataFrame({YEARS_IN_PHASE: np.nan}, rows.index), seen.assign(reach=1.0))

    @property
    def span_time(self) -> bool:
        """Whether they can tell a lasting pattern from one period's news, such as one drug's many advances."""
        return not 0 < self.seen["cutoff"].nunique() < MIN_COHORTS

    def where(self, kept: pd.Series) -> Self:
        return type(self)(self.rows[kept], self.context[kept], self.seen[kept])

    def of_phases(self, phases: Collection[str]) -> Self:
        """Those in `phases` that say something about their outcome."""
        return self.where(self.seen["phase"].isin(phases) & (self.seen["evidence"] != 0))

    def outcomes(self) -> pd.DataFrame:
        """The `phase` and `passed` of each project and phase that can be scored, once."""
        scored = self.seen.dropna(subset="passed").assign(project_id=self.rows["project_id"])
        return scored.drop_duplicates(["project_id", "phase"])


def ages_of(context: pd.DataFrame) -> pd.Series:
    """The years in phase, with a typical year for a project whose start is not known."""
    return context[YEARS_IN_PHASE].fillna(UNKNOWN_AGE)


def _identify(rows: pd.DataFrame, table: ProjectTable) -> pd.DataFrame:
    group = group_keys(rows, table.grouping or "project_id")
    return rows[["phase"]].assign(active=is_active(rows), group=group)


def _certain(passed: pd.Series) -> pd.Series:
    return passed.map({1.0: np.inf, 0.0: -np.inf})
