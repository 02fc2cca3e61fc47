"""How far a forecast may stand from the base rate: as far as such forecasts were borne out in earlier tests."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize

from analysis.data.schema import PHASES

BASE, MODEL, RANKER, PAPER = "base rate", "model", "ranker", "paper"
# Skill must show by this many standard errors over all phases, and then by the second figure in each.
CLEAR, LIKELY = 2.33, 1.0
PHASE_SPREAD = 0.4  # how far one phase's weight may be expected to stand from the others', as a share of theirs
# The three are so alike that a test seldom tells them apart. So the first two are expected to weigh the same, to
# within 0.4, and the paper's little, to within 0.25. An outcome counts as a third of one, as it recurs across cohorts.
PRIOR, OUTCOME_PRECISION = np.array([[1, -1, 0], [0, 0, 1]]) / [[0.4], [0.25]], 1 / (3 * 0.2)
MIN_GROUPS = 30  # fewer give no standard error to speak of


class Weights(NamedTuple):
    """The shares of the pooled model, the ranker and the paper's ranking in a forecast. The base rate has the rest."""

    model: float = 0.0
    ranker: float = 0.0
    paper: float = 0.0


def blend(parts: Mapping[str, Any], weights: Weights) -> Any:
    """The forecast, from the base rate and the three chances."""
    return parts[BASE] + sum(weight * (parts[name] - parts[BASE]) for name, weight in weights._asdict().items())


def learn_weights(tests: pd.DataFrame) -> dict[str, Weights]:
    """The weights that would have given the lowest Brier score, or none where chance could explain their gain.

    Args:
        tests: For each forecast that can be scored: its `cutoff`, `phase` and `group`, `passed`, `reach`, and the
            chances that `model`, `ranker` and `paper` gave without having seen the outcome.
    """
    weights = dict.fromkeys(PHASES, Weights())
    if tests["group"].nunique() < MIN_GROUPS:
        return weights
    # Only differences inside a cohort count: whether its level was right is one observation, not hundreds.
    cohorts = tests.groupby(["cutoff", "phase"], dropna=False)
    columns = ["passed", *Weights._fields]
    gaps = (tests[columns] - cohorts[columns].transform("mean")).fillna(0)
    claims = gaps[columns[1:]].mul(cohorts["reach"].transform("mean"), axis="index")
    prior = PRIOR / np.sqrt(OUTCOME_PRECISION)
    mix = optimize.nnls(np.vstack([claims, prior]), np.r_[gaps["passed"], np.zeros(len(prior))])[0]
    claim = claims @ mix
    overall, error = _slope(claim, gaps["passed"], tests["group"])
    if overall < CLEAR * error:
        return weights
    for phase in PHASES:
        here = tests["phase"] == phase
        slope, own_error = _slope(claim[here], gaps.loc[here, "passed"], tests.loc[here, "group"])
        precisions = np.array([own_error**-2, 1 / (PHASE_SPREAD**2 + error**2)])
        factor = np.average([slope, overall], weights=precisions)
        if factor * np.sqrt(precisions.sum()) > LIKELY:
            weights[phase] = Weights(*map(float, mix * min(factor, 1 / mix.sum())))
    return weights


def _slope(claim: pd.Series, outcome: pd.Series, groups: pd.Series) -> tuple[float, float]:
    """The regression of outcomes on claims, with a standard error that takes each group for one observation."""
    size = claim @ claim
    if groups.nunique() < MIN_GROUPS or not size:
        return 0.0, np.inf
    slope = claim @ outcome / size
    pulls = (claim * (outcome - slope * claim)).groupby(groups).sum()
    return slope, max(np.sqrt(pulls @ pulls) / size, 1e-6)
