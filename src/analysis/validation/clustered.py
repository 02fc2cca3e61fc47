"""Scores of several forecasts of the same projects, with intervals from a bootstrap over related projects."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.auc import concordance

N_RESAMPLES = 1000
MEASURES = ("auc", "brier", "mean_forecast", "realised")
_BLOCK = 50  # resamples held in memory at a time


def resample(
    forecasts: pd.DataFrame, passed: pd.Series, groups: pd.Series, seed: int, cohorts: pd.Series | None = None
) -> dict[str, pd.DataFrame]:
    """Each measure as a frame with a column for each forecast. Its first row is the sample's, the others resampled.

    All forecasts share the resamples, so the difference between two columns is paired. The AUC compares only
    rows of the same one of `cohorts`, or a forecast would get credit for knowing which were followed for longer.
    """
    codes, distinct = pd.factorize(groups, sort=True)
    rng, y = np.random.default_rng(seed), passed.to_numpy(dtype=float)
    strata = np.zeros(len(y), int) if cohorts is None else pd.factorize(cohorts)[0]
    blocks = [_measures(forecasts, y, strata, np.ones((1, len(y))))]
    # One group would come back whole every time, and give an interval of no width.
    for _ in range(N_RESAMPLES // _BLOCK if len(distinct) > 1 else 0):
        counts = rng.multinomial(len(distinct), np.full(len(distinct), 1 / len(distinct)), size=_BLOCK)
        blocks.append(_measures(forecasts, y, strata, counts[:, codes].astype(float)))
    scores = np.concatenate(blocks, axis=-1)
    return {name: pd.DataFrame(scores[:, i].T, columns=forecasts.columns) for i, name in enumerate(MEASURES)}


def with_bounds(resampled: pd.DataFrame, name: str) -> pd.DataFrame:
    """A row for each column of `resampled`: the estimate as `name`, between its 95% `name_low` and `name_high`."""
    others = resampled.iloc[1:]
    return pd.DataFrame(
        {name: resampled.iloc[0], f"{name}_low": others.quantile(0.025), f"{name}_high": others.quantile(0.975)}
    )


def _measures(forecasts: pd.DataFrame, y: NDArray, strata: NDArray, weights: NDArray) -> NDArray:
    """`[n_forecasts, n_measures, n_resamples]`, from each resample's weights on the rows."""
    shares = weights / weights.sum(axis=1, keepdims=True)
    return np.array(
        [[_auc(p, y, strata, weights), shares @ (p - y) ** 2, shares @ p, shares @ y] for p in forecasts.T.to_numpy()]
    )


def _auc(score: NDArray, y: NDArray, strata: NDArray, weights: NDArray) -> NDArray:
    parts = (strata == stratum for stratum in np.unique(strata))
    wins, pairs = np.sum([concordance(y[part], score[part], weights[:, part]) for part in parts], axis=0)
    return np.divide(wins, pairs, out=np.full(len(wins), np.nan), where=pairs > 0)
