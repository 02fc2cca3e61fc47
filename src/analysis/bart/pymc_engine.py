"""The second engine: PyMC-BART samples the trees, and they are kept in this package's own form.

A fitted model is therefore plain arrays. It pickles, and predicts without PyMC.
"""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
import pymc as pm
import pymc_bart as pmb
from bartrs import PGBART
from bartrs.bartrs import PyBartSettings, PySampler

from analysis.bart.posterior import SPLIT, Batch, Posterior
from analysis.bart.rules import Rules
from analysis.bart.schedule import Schedule

_LEAF = 2**32 - 1  # PyMC-BART's column of a node that does not split


def sample(X: np.ndarray, y: np.ndarray, n_trees: int, schedule: Schedule) -> Posterior:
    """Run the chains, one after another, on `X[n_rows, n_features]` and boolean `y[n_rows]`."""
    columns = _Columns(X)
    step = _build_step(columns.values, y, n_trees)
    reader = _TreeReader()
    batches = [_keep(_run_chain(step, schedule, seed), reader, schedule.thin) for seed in schedule.seeds]
    column, threshold = np.array(list(reader.rules), float).reshape(-1, 2).T
    return Posterior.gather(columns.rules(column.astype(np.int64), threshold), batches)


class _Columns:
    """The features with their medians in place of NaN, then a 0/1 column for each feature that had a NaN."""

    def __init__(self, X: np.ndarray) -> None:
        missing = np.isnan(X)
        self.median = np.nanmedian(np.where(missing.all(axis=0), 0, X), axis=0)
        flagged = np.flatnonzero(missing.any(axis=0))
        self.feature = np.concatenate([np.arange(X.shape[1]), flagged])
        self.values = np.column_stack([np.where(missing, self.median, X), missing[:, flagged]])

    def rules(self, column: np.ndarray, threshold: np.ndarray) -> Rules:
        """Restate "a row goes right if `column` is above `threshold`" in terms of the original features."""
        feature, is_flag = self.feature[column], column >= self.median.size
        return Rules(
            feature,
            np.where(is_flag, np.where(threshold < 0, -np.inf, np.inf), threshold),
            np.where(is_flag, 1, self.median[feature]) > threshold,
        )


def _build_step(X: np.ndarray, y: np.ndarray, n_trees: int) -> PGBART:
    # Each BART variable starts a server process to share its trees, and never stops it. Dask's workers may not start
    # processes at all. The chains run in this process, so a list will do.
    with mock.patch("pymc_bart.bart.Manager", return_value=SimpleNamespace(list=list)), pm.Model():
        score = pmb.BART("score", X, y, m=n_trees)
        labels = pm.Data("labels", y.astype(float))  # as constants, each fit's labels would be compiled afresh
        pm.Bernoulli("passed", p=pm.math.invprobit(score), observed=labels)
        return PGBART([score])


def _run_chain(step: PGBART, schedule: Schedule, seed: np.random.SeedSequence) -> PySampler:
    # `pm.sample` gives every chain of every fit the seed 0, so each chain gets a sampler of its own.
    settings = PyBartSettings(**step._settings_params, seed=int(seed.generate_state(1, np.uint64)[0]))
    likelihood = step.compiled_pymc_model.get_function_pointer()
    sampler = PySampler.init(x=np.asfortranarray(step.X), y=step.Y, model=likelihood, settings=settings)
    for sweep in range(schedule.n_burn + schedule.n_draws * schedule.thin):
        sampler.step(sweep < schedule.n_burn)
    return sampler


class _TreeReader:
    """Restates PyMC-BART's trees, and numbers the rules that it meets."""

    def __init__(self) -> None:
        self.rules: dict[tuple[int, float], int] = {}

    def read(self, tree: Any) -> tuple[float, np.ndarray]:
        """The value of the leftmost leaf, and the splits."""
        column, cut, leaf_value = tree.split_var, tree.split_val, tree.leaf_val  # heaps with the root at 0

        def value(node: int) -> float:
            return leaf_value[node - 1] if column[node - 1] == _LEAF else value(2 * node)

        def splits(node: int) -> Iterator[tuple[int, float, int]]:
            if column[node - 1] != _LEAF:
                rule = self.rules.setdefault((column[node - 1], cut[node - 1]), len(self.rules))
                yield rule, value(2 * node + 1) - value(node), node
                yield from splits(2 * node)
                yield from splits(2 * node + 1)

        return value(1), np.array(list(splits(1)), SPLIT)


def _keep(sampler: PySampler, reader: _TreeReader, thin: int) -> Batch:
    """Replay a chain's history, in which each sweep replaces a run of trees."""
    forest = [reader.read(tree) for tree in sampler.baseline_forest]
    intercepts, draws = [], []
    for sweep, (first, trees) in enumerate(sampler.all_batches, start=1):
        for index, tree in enumerate(trees, start=first):
            forest[index % len(forest)] = reader.read(tree)
        if sweep % thin == 0:
            intercepts.append(sum(value for value, _ in forest))
            draws.append(np.concatenate([splits for _, splits in forest], dtype=SPLIT))
    return Batch(np.array(intercepts, np.float32), np.array([len(draw) for draw in draws]), np.concatenate(draws))
