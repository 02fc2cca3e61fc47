"""Little's (1988) test of whether values are missing completely at random."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

# The cost grows with the patterns of blanks times the cube of the columns, and 5,000 rows give power enough.
MAX_ROWS = 5_000
MAX_COLUMNS = 30
_RIDGE = 1e-9  # keeps a covariance invertible where a column is constant within a pattern


@dataclass(frozen=True)
class LittleTest:
    """`statistic` and `p_value` are NaN where there is nothing to test."""

    statistic: float
    df: int
    p_value: float
    patterns: int


def little_test(frame: pd.DataFrame) -> LittleTest:
    """Test whether the means of the numeric `frame` differ between its patterns of blanks.

    Constant and collinear columns add no information and would add degrees of freedom, so they are left out.
    """
    values = _informative(frame.sample(MAX_ROWS, random_state=0) if len(frame) > MAX_ROWS else frame)
    known, pattern, sizes = np.unique(~np.isnan(values), axis=0, return_inverse=True, return_counts=True)
    df = int(known.sum() - values.shape[1])
    if df <= 0:
        return LittleTest(np.nan, 0, np.nan, len(known))
    mean, covariance = _normal_fit(values, known, pattern, sizes)
    sums = np.zeros(known.shape)
    np.add.at(sums, pattern, np.nan_to_num(values - mean))
    statistic = float(np.einsum("k,ki,kij,kj", 1 / sizes, sums, _precisions(covariance, known), sums, optimize=True))
    return LittleTest(statistic, df, float(stats.chi2.sf(statistic, df)), len(known))


def _informative(frame: pd.DataFrame) -> NDArray:
    """The standardised columns that vary and are no combination of others, the fullest first."""
    frame = frame.loc[:, frame.nunique() > 1]
    frame = ((frame - frame.mean()) / frame.std())[frame.count().sort_values(ascending=False, kind="stable").index]
    kept: list[str] = []
    for name in frame:
        if len(kept) < MAX_COLUMNS and not _is_combination(frame.loc[frame[name].notna(), [*kept, name]]):
            kept.append(name)
    return frame[kept].dropna(how="all").to_numpy()


def _is_combination(frame: pd.DataFrame) -> bool:
    """Whether the last column follows from those of the others that are filled wherever it is."""
    others = np.column_stack([np.ones(len(frame)), frame.iloc[:, :-1].dropna(axis=1)])
    column = frame.iloc[:, -1].to_numpy()
    return bool(np.abs(column - others @ np.linalg.lstsq(others, column)[0]).max() < 1e-8)


def _precisions(covariance: NDArray, known: NDArray) -> NDArray:
    """For each pattern (k, p, p): the inverse of the covariance of its known columns, and zero elsewhere."""
    both = known[:, :, None] & known[:, None, :]
    identity = np.eye(len(covariance))
    return np.linalg.inv(np.where(both, covariance + _RIDGE * identity, identity)) * both


def _normal_fit(values: NDArray, known: NDArray, pattern: NDArray, sizes: NDArray) -> tuple[NDArray, NDArray]:
    """The maximum-likelihood mean and covariance of a normal sample with blanks, by EM."""
    mean, covariance = np.zeros(values.shape[1]), np.eye(values.shape[1])
    for _ in range(300):
        precisions = _precisions(covariance, known)
        expected = np.einsum("nij,nj->ni", precisions[pattern], np.nan_to_num(values - mean)) @ covariance
        unexplained = covariance - covariance @ np.tensordot(sizes / len(values), precisions, 1) @ covariance
        shift = expected.mean(axis=0)
        updated = (expected - shift).T @ (expected - shift) / len(values) + unexplained
        change = max(np.abs(shift).max(), np.abs(updated - covariance).max())
        mean, covariance = mean + shift, (updated + updated.T) / 2
        if change < 1e-6:
            break
    return mean, covariance
