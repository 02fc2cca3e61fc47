"""How far a forecast may stand from the base rate: as far as such forecasts were borne out in earlier tests."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize

from analysis.data.schema import PHASES

BASE, MODEL, PAPER = "base rate", "model", "paper"
# Skill must show by this many standard errors over all phases, and then by the second figure in each.
CLEAR, LIKELY = 2.33, 1.0
PHASE_SPREAD = 0.4  # how far one phase's weight may be expected to stand from the others', as a share of theirs
MIN_GROUPS = 30  # fewer give no standard error to speak of


class Weights(NamedTuple):
    """The shares of the pooled model and of the paper's ranking in a phase's forecast. The base rate has the rest."""

    model: float = 0.0
    paper: float = 0.0


def blend(parts: Mapping[str, Any], weights: Weights) -> Any:
    """The forecast, from the chances of its three parts."""
    base = parts[BASE]
    return base + weights.model * (parts[MODEL] - base) + weights.paper * (parts[PAPER] - base)


def learn_weights(tests: pd.DataFrame) -> dict[str, Weights]:
    """The weights that would have given the lowest Brier score, or none where chance could explain their gain.

    Args:
        tests: For each forecast that can be scored: its `cutoff`, `phase` and `group`, `passed`, `reach`, and the
            chances that `model` and `paper` gave without having seen the outcome.
    """
    weights = dict.fromkeys(PHASES, Weights())
    if tests["group"].nunique() < MIN_GROUPS:
        return weights
    # Only differences inside a cohort count: whether its level was right is one observation, not hundreds.
    cohorts = tests.groupby(["cutoff", "phase"], dropna=False)
    gaps = (tests[["passed", MODEL, PAPER]] - cohorts[["passed", MODEL, PAPER]].transform("mean")).fillna(0)
    claims = gaps[[MODEL, PAPER]].mul(cohorts["reach"].transform("mean"), axis="index")
    mix = optimize.nnls(claims.to_numpy(), gaps["passed"].to_numpy())[0]
    claim = claims @ mix
    if not mix.any() or (error := _slope(claim, gaps["passed"], tests["group"])[1]) > 1 / CLEAR:
        return weights
    for phase in PHASES:
        here = tests["phase"] == phase
        slope, own_error = _slope(claim[here], gaps.loc[here, "passed"], tests.loc[here, "group"])
        precisions = np.array([own_error**-2, 1 / (PHASE_SPREAD**2 + error**2)])
        factor = np.average([slope, 1.0], weights=precisions)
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
