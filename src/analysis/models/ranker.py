"""A second opinion on the order of projects: the mean of a forest and a ridge regression.

The pooled model may count each outcome once, to be a posterior. This one has no interval to keep, so it learns from
every cut-off at which a project was running. Where many features each say a little, that ranks better.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge

from analysis.data.schema import PHASES
from analysis.features.forecast_design import ForecastDesign, phase_positions
from analysis.models.lessons import Lessons

N_TREES, LEAF_SIZE, FEATURE_SHARE = 60, 20, 0.25
SLOPE_SCALE = 0.02  # the ridge's prior for a slope that all phases share, and for a phase's own, on the probit scale
MAX_ROWS = 20_000


class Ranker:
    """Scores on the probit scale. They compare the projects of a phase, and say nothing of its level."""

    def __init__(self, lessons: Lessons, design: ForecastDesign, seed: int) -> None:
        self.design = design
        lessons = lessons.where(lessons.seen["passed"].notna())
        seen, some = lessons.seen, slice(None, None, len(lessons.seen) // MAX_ROWS + 1)
        # One step of a probit regression, from the rate of each row's own cohort: its working response and weight.
        cohort = seen.groupby(["cutoff", "phase", "active"], dropna=False)[["passed", "reach"]].transform("mean")
        reach = cohort["reach"].clip(0.05)
        rate = (cohort["passed"] / reach).clip(0.05, 0.95)
        slope = reach * np.exp(-(special.ndtri(rate) ** 2) / 2) / np.sqrt(2 * np.pi)
        lead, weight = (seen["passed"] - cohort["passed"]) / slope, slope**2 / (rate * reach * (1 - rate * reach))
        values = design.features(lessons.rows[some], lessons.context[some]).to_numpy(dtype=float)
        phase = phase_positions(seen["phase"][some])
        ranks, own = design.standardised(values, phase), np.eye(len(PHASES))[phase]
        self.forest = ExtraTreesRegressor(
            N_TREES, min_samples_leaf=LEAF_SIZE, max_features=FEATURE_SHARE, random_state=seed, n_jobs=1
        ).fit(np.asfortranarray(np.c_[ranks, own], np.float32), lead[some], weight[some])
        by_phase = np.hstack([ranks, *(ranks * column[:, None] for column in own.T), own])
        slopes = Ridge(SLOPE_SCALE**-2).fit(by_phase, lead[some], weight[some]).coef_[: -len(PHASES)]
        shared, *others = np.split(slopes, 1 + len(PHASES))
        self.slopes = shared + np.array(others)

    def ranking(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """For rows in `phase` whose `inputs` hold the design's features: `[n_rows]`."""
        if not len(inputs):
            return np.empty(0)
        positions = np.full(len(inputs), PHASES.index(phase))
        ranks = self.design.standardised(inputs[self.design.columns].to_numpy(dtype=float), positions)
        trees = self.forest.predict(np.c_[ranks, np.eye(len(PHASES))[positions]])
        return (trees + ranks @ self.slopes[PHASES.index(phase)]) / 2
