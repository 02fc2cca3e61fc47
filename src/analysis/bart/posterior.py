"""The kept trees, and predictions from them.

A draw is an intercept and a list of splits, tree after tree, parents first. A row's score is the intercept plus the
`step` of each split that it reaches and leaves to the right.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from analysis.bart import normal
from analysis.bart.jit import entry
from analysis.bart.rowsets import row_values, shift, split
from analysis.bart.rules import Rules, rows_sent_right
from analysis.bart.trees import ROOT

SPLIT = np.dtype([("rule", np.int32), ("step", np.float32), ("node", np.uint16)])


class Batch(NamedTuple):
    """Draws that follow one another."""

    intercept: np.ndarray  # [n_draws]
    n_splits: np.ndarray  # [n_draws]
    splits: np.ndarray  # [n_splits.sum()] of SPLIT


@dataclass(frozen=True)
class Posterior:
    rules: Rules
    intercept: np.ndarray  # [n_draws]
    n_splits: np.ndarray  # [n_draws]
    splits: np.ndarray  # [n_splits.sum()] of SPLIT

    @classmethod
    def gather(cls, rules: Rules, batches: list[Batch]) -> Self:
        """Join batches of draws, and keep only the rules that they use."""
        intercept, n_splits, splits = map(np.concatenate, zip(*batches, strict=True))
        used = np.bincount(splits["rule"], minlength=rules.feature.size) > 0
        splits["rule"] = (used.cumsum() - 1)[splits["rule"]]
        return cls(Rules(*(field[used] for field in rules)), intercept, n_splits, splits)

    def draws(self, X: np.ndarray) -> np.ndarray:
        """Each draw's probability for each row of `X[n_rows, n_features]`, as `[n_draws, n_rows]`."""
        return self._evaluate(X, True)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """The same on the probit scale."""
        return self._evaluate(X, False)

    def averaged(self, n_draws: int) -> Self:
        """One draw whose score is the mean of about `n_draws` evenly spaced ones: a cheap point prediction."""
        kept = np.arange(self.intercept.size) % max(self.intercept.size // n_draws, 1) == 0
        splits = self.splits[kept.repeat(self.n_splits)]
        splits["step"] /= kept.sum()
        return self.gather(
            self.rules, [Batch(self.intercept[kept].mean(keepdims=True), np.array([len(splits)]), splits)]
        )

    def _evaluate(self, X: np.ndarray, as_probability: bool) -> np.ndarray:
        sent_right = rows_sent_right(self.rules, X)
        rows = np.empty((2 * self.splits["node"].max(initial=0) + 2, sent_right.shape[1]), sent_right.dtype)
        rows[ROOT] = np.iinfo(rows.dtype).max
        draws = row_values(self.intercept.size * rows.shape[1]).reshape(self.intercept.size, -1)
        _predict(self.intercept, self.n_splits, self.splits, sent_right, rows, draws, as_probability)
        return draws[:, : len(X)]

    def split_features(self) -> tuple[np.ndarray, np.ndarray]:
        """The node and the feature of each split."""
        return self.splits["node"], self.rules.feature[self.splits["rule"]]


@entry
def _predict(
    intercept: np.ndarray,
    n_splits: np.ndarray,
    splits: np.ndarray,
    sent_right: np.ndarray,
    rows: np.ndarray,
    draws: np.ndarray,
    as_probability: bool,
) -> None:
    end = 0
    for draw in range(intercept.size):
        scores = draws[draw]
        for row in range(scores.size):
            scores[row] = intercept[draw]
        for index in range(end, end + n_splits[draw]):
            node = np.int64(splits[index].node)
            split(rows[node], sent_right[splits[index].rule], rows[2 * node], rows[2 * node + 1])
            shift(rows[2 * node + 1], scores, splits[index].step, 0.0)
        end += n_splits[draw]
        if as_probability:
            for row in range(scores.size):
                scores[row] = normal.cdf(scores[row])
