"""The base rate: one chance for all the projects that are running in a phase, from the cohorts before them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, special

from analysis.data import cohorts
from analysis.features.cohort_design import Cohort, is_active
from analysis.models.durations import Durations
from analysis.models.lessons import Lessons, ages_of

RECENT = 6.5 * cohorts.YEAR  # older cohorts count only where there is no other
PRIOR_SPREAD = 2.0  # of the log-odds


class BaseRates:
    """For each phase, the one number that best explains its recent cohorts, undecided projects included.

    Where a source knows which projects are idle, those have a rate of their own: they are easy to call.

    Attributes:
        n: How many projects of each phase could be scored.
    """

    def __init__(self, lessons: Lessons, now: Cohort, durations: Mapping[str, Durations]) -> None:
        self.durations, self._rates = durations, {}
        seen = lessons.seen
        oldest = seen.groupby("phase")["cutoff"].transform("max").clip(upper=now.day - RECENT)
        recent = lessons.where(~(seen["cutoff"] < oldest))
        self.n = recent.outcomes()["phase"].value_counts().to_dict()
        for (phase, active), rows in recent.seen.groupby(["phase", "active"]):
            past = self._log_odds(phase, recent.context.loc[rows.index])
            today = self._log_odds(phase, now.context[(now.rows["phase"] == phase) & (is_active(now.rows) == active)])
            shift = _likeliest_shift(past, rows["evidence"].to_numpy())
            self._rates[phase, active] = float(special.expit((today if len(today) else past) + shift).mean())

    def running(self, phase: str, active: NDArray | bool = True) -> NDArray:
        """The rate of the projects that are in `phase`."""
        kinds = [kind for kind in (True, False) if (phase, kind) in self._rates]  # one may have to stand for both
        return np.where(active, self._rates[phase, kinds[0]], self._rates[phase, kinds[-1]])

    def entering(self, phase: str) -> float:
        """The rate of the projects that will enter it. Without dates, the running ones have to stand for them."""
        return float(self.durations[phase].chance(0) if phase in self.durations else self.running(phase))

    def _log_odds(self, phase: str, context: pd.DataFrame) -> NDArray:
        """What age alone says. Today's projects may be older than those of the past were."""
        if phase not in self.durations:
            return np.zeros(len(context))
        return special.logit(self.durations[phase].chance(ages_of(context)))


def _likeliest_shift(log_odds: NDArray, evidence: NDArray) -> float:
    def score(shift: float) -> float:
        before = log_odds + shift
        return (special.expit(before + evidence) - special.expit(before)).sum() - shift / PRIOR_SPREAD**2

    return optimize.brentq(score, -50, 50)
