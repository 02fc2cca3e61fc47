"""How long a phase runs before it is passed, and before it is given up: the correction for censoring.

Among decided projects, whichever outcome comes sooner is over-represented. The mixture model of Larson and Dinse
(1985) undoes that: each project is bound to pass or to fail, and each outcome has its own Weibull duration.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, special
from statsmodels.tools.numdiff import approx_hess

A_DAY = 1 / 365.25
# Weak priors, as standard deviations. They decide only where follow-up is too short to.
PRIOR_SPREAD = 2.0  # of the log-odds of passing, and of each log shape and log scale
PRIOR_SCALE_GAP, PRIOR_SHAPE_GAP = 0.5, 0.15  # of the difference between the two outcomes' logs
# Few phases have run for longer than this quantile of all, so the curves say nothing about it.
OLDEST = 0.99


@dataclass(frozen=True)
class Durations:
    """The posterior of one phase's mixture, in its normal approximation.

    Attributes:
        parameters: `[n_draws, 5]`: the log-odds of passing, then log scale and log shape for a success and a failure.
        oldest: Older projects count as being of this age, in years.
    """

    parameters: NDArray
    oldest: float

    @classmethod
    def fit(cls, years: ArrayLike, passed: ArrayLike, n_draws: int, seed: int) -> Self:
        """Learn from how long each phase has run, and `passed`: 1, 0, or NaN while it is still running."""
        years, passed = np.maximum(np.asarray(years, dtype=float), A_DAY), np.asarray(passed, dtype=float)
        typical = np.log(years.mean())
        prior = np.array([0.0, typical, 0.0, typical, 0.0])

        def surprise(parameters: NDArray) -> float:
            gaps = (parameters[1:3] - parameters[3:5]) / (PRIOR_SCALE_GAP, PRIOR_SHAPE_GAP)
            penalty = (((parameters - prior) / PRIOR_SPREAD) ** 2).sum() + (gaps**2).sum()
            return penalty / 2 - _log_likelihood(parameters, years, passed)

        bounds = [(-8, 8), *[(typical - 5, typical + 5), (-2, 3)] * 2]
        mode = optimize.minimize(lambda at: surprise(at) / len(years), prior, method="L-BFGS-B", bounds=bounds).x
        curvature, axes = np.linalg.eigh(approx_hess(mode, surprise))
        spread = axes / np.sqrt(np.maximum(curvature, PRIOR_SPREAD**-2))
        noise = np.random.default_rng(seed).standard_normal((n_draws, len(mode)))
        return cls(mode + (noise - noise.mean(axis=0)) @ spread.T, float(np.quantile(years, OLDEST)))

    def evidence(self, years: ArrayLike, within: ArrayLike = np.inf) -> NDArray:
        """What it adds to the log-odds of passing that a phase has run for `years` and ends `within` so many more.

        The result is `[n_draws, n_rows]`.
        """
        spans = np.broadcast_arrays(np.minimum(np.asarray(years, dtype=float), self.oldest), np.maximum(within, A_DAY))
        # Ages are whole days, and all who enter a later phase have the same, so most rows repeat another.
        (start, window), of_row = np.unique(spans, axis=1, return_inverse=True)
        curves = np.exp(self.parameters[:, 1:, None])
        chances = []
        for scale, shape in (curves[:, :2].swapaxes(0, 1), curves[:, 2:].swapaxes(0, 1)):
            before, after = (start / scale) ** shape, ((start + window) / scale) ** shape
            chances.append(np.log(-np.expm1(before - after)) - before)
        return (chances[0] - chances[1])[:, of_row]


def _log_likelihood(parameters: NDArray, years: NDArray, passed: NDArray) -> float:
    log_years = np.log(years)
    running, total = [], 0.0
    for outcome, sign, (log_scale, log_shape) in ((1, 1, parameters[1:3]), (0, -1, parameters[3:5])):
        log_hazard = np.exp(log_shape) * (log_years - log_scale)  # cumulative
        surviving = special.log_expit(sign * parameters[0]) - np.exp(log_hazard)
        total += (surviving + log_hazard + log_shape - log_years)[passed == outcome].sum()
        running.append(surviving[np.isnan(passed)])
    return float(total + np.logaddexp(*running).sum())
