"""The one model of time: how long a phase runs before it is passed, and before it is given up.

The two curves are Aalen and Johansen's cumulative incidences, so they assume no shape. Only past the last few
decisions, where the data runs out, does each outcome go on at a constant rate.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.data import cohorts
from analysis.data.history import is_dated
from analysis.data.schema import PHASES
from analysis.data.table import ProjectTable

MIN_OF_EACH = 5  # fewer successes or failures show no curve
TAIL_SHARE, MIN_TAIL = 0.02, 12  # the slowest decisions, which stand for all that come later still
TAIL_WEIGHT = 20  # however many they are, they say as much about the later ones as this many would
_TAIL = np.linspace(0, 12, 49)[1:]  # in units of its mean length
A_DAY = 1 / 365.25


@dataclass(frozen=True)
class Durations:
    """Of the projects that enter a phase, the shares that have yet to pass and yet to fail after so many `years`.

    Attributes:
        oldest: Where the curves' tail begins. From there on, a project's age says nothing more.
    """

    years: NDArray
    to_pass: NDArray
    to_fail: NDArray
    oldest: float

    @classmethod
    def fit(cls, years: ArrayLike, passed: ArrayLike) -> Self:
        """Learn from how long each phase has run, and `passed`: 1, 0, or NaN while it is still running."""
        from statsmodels.duration.survfunc import CumIncidenceRight  # slow to import, and a cached run needs none

        years, passed = np.maximum(np.asarray(years, dtype=float), A_DAY), np.asarray(passed, dtype=float)
        # With weights, statsmodels leaves out the standard errors, which divide by zero at the last decision.
        curves = CumIncidenceRight(years, np.nan_to_num(2 - passed).astype(int), freq_weights=np.ones(len(years)))
        decided = np.sort(years[~np.isnan(passed)])
        n_late = min(max(int(TAIL_SHARE * len(decided)), MIN_TAIL), len(decided) // 2)
        before = curves.times < decided[-n_late]
        times, ended = np.r_[0, curves.times[before]], [np.r_[0, curve[before]] for curve in curves.cinc]
        late = passed[(years > times[-1]) & ~np.isnan(passed)]
        pace, share = (years - times[-1]).clip(0).sum() / len(late), (late.sum() + 0.5) / (len(late) + 1)
        running = 1 - ended[0][-1] - ended[1][-1]
        to_pass, to_fail = (
            np.r_[curve[-1] - curve + rest, rest * np.exp(-_TAIL)]
            for curve, rest in zip(ended, (running * share, running * (1 - share)), strict=True)
        )
        return cls(np.r_[times, times[-1] + pace * _TAIL], to_pass, to_fail, float(times[-1]))

    def chance(self, age: ArrayLike) -> NDArray:
        """The chance of passing in the end, for a phase that is still running at `age`."""
        to_pass, to_fail = self._left(age, 0)
        return to_pass / (to_pass + to_fail)

    def still_running(self, age: ArrayLike, within: ArrayLike) -> tuple[NDArray, NDArray]:
        """The chance that such a phase runs for `within` more years: if it is bound to pass, and if to fail."""
        now, then = self._left(age, 0), self._left(age, within)
        return then[0] / now[0], then[1] / now[1]

    def shown(self, ages: ArrayLike, within: float) -> NDArray:
        """Of a cohort of these ages: the shares of its successes and of its failures that come `within` so long."""
        now, then = np.array(self._left(ages, 0)), np.array(self._left(ages, within))
        return 1 - (then / now.sum(axis=0)).sum(axis=1) / (now / now.sum(axis=0)).sum(axis=1)

    def years_left(self, age: ArrayLike, level: ArrayLike) -> NDArray:
        """The quantile at `level` of the years that such a phase still takes, if it is passed."""
        left = self._left(age, 0)[0] * (1 - np.asarray(level))
        return (np.interp(-left, -self.to_pass, self.years) - np.minimum(age, self.oldest)).clip(A_DAY)

    def doubt(self, ages: ArrayLike) -> float:
        """The standard deviation that the unseen tail adds to the mean `chance` at these ages."""
        share = self.chance(self.oldest)
        in_tail = np.sum(self._left(self.oldest, 0)) / np.sum(self._left(ages, 0), axis=0)
        return float(in_tail.mean() * np.sqrt(share * (1 - share) / TAIL_WEIGHT))

    def _left(self, age: ArrayLike, within: ArrayLike) -> tuple[NDArray, NDArray]:
        at = np.minimum(age, self.oldest) + np.asarray(within)
        return np.interp(at, self.years, self.to_pass), np.interp(at, self.years, self.to_fail)


def fit_durations(table: ProjectTable) -> dict[str, Durations]:
    """The curves of each phase whose dates show them."""
    spells: dict[str, pd.DataFrame] = {phase: cohorts.spells(table, phase) for phase in PHASES if is_dated(table)}
    return {
        phase: Durations.fit(rows["years"], rows["passed"])
        for phase, rows in spells.items()
        if min((rows["passed"] == 1).sum(), (rows["passed"] == 0).sum()) >= MIN_OF_EACH
    }
