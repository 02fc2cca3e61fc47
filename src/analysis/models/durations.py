"""The one model of time: how long a phase runs before it is passed, and before it is given up.

The two curves are Aalen and Johansen's cumulative incidences, so they assume no shape. Only past the last few
decisions, where the data runs out, does each outcome go on at a constant rate. How that tail ends is not
seen, so it is inferred from the last decisions and, the more projects it holds, from the published rates.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from analysis.data import cohorts
from analysis.data.history import is_dated
from analysis.data.literature import literature_rates
from analysis.data.schema import PHASES
from analysis.data.table import ProjectTable

MIN_OF_EACH = 5  # fewer successes or failures show no curve
TAIL_SHARE, MIN_TAIL = 0.02, 12  # the slowest decisions, which stand for all that come later still
LOOK_BACK = 0.25  # a larger tail is judged by more decisions: those of a share of entrants this many times its own
# Spreads of log-odds: from the last decisions to even a small tail, and from the published rate to a table's own.
TAIL_SPREAD, TABLE_SPREAD = 0.45, 0.6
_SHARES = (np.arange(200) + 0.5) / 200
_TAIL = np.linspace(0, 12, 49)[1:]  # in units of its mean length
A_DAY = 1 / 365.25


@dataclass(frozen=True)
class Durations:
    """Of the projects that enter a phase, the shares that have yet to pass and yet to fail after so many `years`.

    Attributes:
        oldest: Where the curves' tail begins. From there on, a project's age says nothing more.
        tail_doubt: The standard deviation of the share of that tail that passes.
    """

    years: NDArray
    to_pass: NDArray
    to_fail: NDArray
    oldest: float
    tail_doubt: float

    @classmethod
    def fit(cls, years: ArrayLike, passed: ArrayLike, published: float) -> Self:
        """Learn from how long each phase has run, and `passed`: 1, 0, or NaN while it is still running.

        `published` is the share of entrants that pass elsewhere.
        """
        from statsmodels.duration.survfunc import CumIncidenceRight  # slow to import, and a cached run needs none

        years, passed = np.maximum(np.asarray(years, dtype=float), A_DAY), np.asarray(passed, dtype=float)
        # With weights, statsmodels leaves out the standard errors, which divide by zero at the last decision.
        curves = CumIncidenceRight(years, np.nan_to_num(2 - passed).astype(int), freq_weights=np.ones(len(years)))
        decided = np.sort(years[~np.isnan(passed)])
        n_late = min(max(int(TAIL_SHARE * len(decided)), MIN_TAIL), len(decided) // 2)
        before = curves.times < decided[-n_late]
        times, ended = np.r_[0, curves.times[before]], [np.r_[0, curve[before]] for curve in curves.cinc]
        pace = (years - times[-1]).clip(0).sum() / (decided > times[-1]).sum()
        left = 1 - ended[0] - ended[1]
        running = left[-1]
        since = times[max(np.argmax(left <= (1 + LOOK_BACK) * running) - 1, 0)]
        share, doubt = _tail_share(passed[(years > since) & ~np.isnan(passed)], ended[0][-1], running, published)
        to_pass, to_fail = (
            np.r_[curve[-1] - curve + rest, rest * np.exp(-_TAIL)]
            for curve, rest in zip(ended, (running * share, running * (1 - share)), strict=True)
        )
        return cls(np.r_[times, times[-1] + pace * _TAIL], to_pass, to_fail, float(times[-1]), doubt)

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
        in_tail = np.sum(self._left(self.oldest, 0)) / np.sum(self._left(ages, 0), axis=0)
        return float(in_tail.mean() * self.tail_doubt)

    def _left(self, age: ArrayLike, within: ArrayLike) -> tuple[NDArray, NDArray]:
        at = np.minimum(age, self.oldest) + np.asarray(within)
        return np.interp(at, self.years, self.to_pass), np.interp(at, self.years, self.to_fail)


def _tail_share(latest: NDArray, seen_to_pass: float, running: float, published: float) -> tuple[float, float]:
    """The posterior mean and standard deviation of the share of the tail that passes.

    The `latest` outcomes say less about it the more entrants are still `running`, as one outcome may be the slower. The
    published rate speaks of all entrants, so it has no say about a tail that holds few of them.
    """
    share = (latest.sum() + 0.5) / (len(latest) + 1)
    variance = 1 / (len(latest) * share * (1 - share)) + TAIL_SPREAD**2 + running**2
    misfit = (special.logit(_SHARES) - special.logit(share)) ** 2 / variance
    misfit += ((special.logit(seen_to_pass + running * _SHARES) - special.logit(published)) / TABLE_SPREAD) ** 2
    weights = special.softmax(-misfit / 2 - np.log(_SHARES * (1 - _SHARES)))
    mean = float(weights @ _SHARES)
    return mean, float(np.sqrt(weights @ (_SHARES - mean) ** 2))


def fit_durations(table: ProjectTable) -> dict[str, Durations]:
    """The curves of each phase whose dates show them."""
    spells: dict[str, pd.DataFrame] = {phase: cohorts.spells(table, phase) for phase in PHASES if is_dated(table)}
    published = literature_rates(table.source.phase3_ends_at)["mean"]
    return {
        phase: Durations.fit(rows["years"], rows["passed"], published[phase])
        for phase, rows in spells.items()
        if min((rows["passed"] == 1).sum(), (rows["passed"] == 0).sum()) >= MIN_OF_EACH
    }
