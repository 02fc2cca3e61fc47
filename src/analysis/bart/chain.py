"""Run chains and keep their trees."""

from collections.abc import Callable

import joblib
import numpy as np
from scipy.special import ndtri

from analysis.bart.jit import entry
from analysis.bart.posterior import SPLIT, Batch, Posterior
from analysis.bart.prior import leaf_variance
from analysis.bart.rowsets import all_rows, row_values
from analysis.bart.rules import find_rules, rows_sent_right
from analysis.bart.schedule import Schedule
from analysis.bart.step import Model, State, sweep
from analysis.bart.trees import LEAF, N_NODES, ROOT, following, plant, tree_of

_BATCH = 100  # draws between returns to Python, where an interrupt is heard


def sample(X: np.ndarray, y: np.ndarray, n_trees: int, schedule: Schedule, n_jobs: int | None) -> Posterior:
    """Run the chains on `X[n_rows, n_features]` and boolean `y[n_rows]`, in `n_jobs` threads."""
    rules, variables = find_rules(X)
    sign = np.where(y, 1, -1).astype(np.float32)
    model = Model(sign, rows_sent_right(rules, X), variables, n_trees, leaf_variance(n_trees), float(ndtri(y.mean())))
    chains = joblib.Parallel(n_jobs, require="sharedmem")(
        joblib.delayed(run_chain)(model, start(model), schedule, np.random.default_rng(seed)) for seed in schedule.seeds
    )
    return Posterior.gather(rules, [batch for chain in chains for batch in chain])


def start(model: Model) -> State:
    """A chain's first state, in which no tree has a split."""
    rows = all_rows(model.sign.size)
    latent = row_values(rows.size)
    latent += model.offset
    return State(plant(model.n_trees + 1, rows), latent, row_values(rows.size))


def run_chain(model: Model, state: State, schedule: Schedule, rng: np.random.Generator) -> list[Batch]:
    """Advance `state`, and return the draws that the schedule keeps."""
    advance = advancer(model, state, rng)
    advance(1, schedule.n_burn)
    return [advance(min(_BATCH, schedule.n_draws - done), schedule.thin) for done in range(0, schedule.n_draws, _BATCH)]


def advancer(model: Model, state: State, rng: np.random.Generator) -> Callable[[int, int], Batch]:
    """A function that advances `state` by a count of draws, each after so many sweeps, and returns them."""
    splits = np.empty(_BATCH * model.n_trees * N_NODES // 2, SPLIT)

    def advance(count: int, n_sweeps: int) -> Batch:
        intercept, n_splits = np.empty(count, np.float32), np.empty(count, np.int64)
        _advance(model, state, n_sweeps, rng, intercept, n_splits, splits)
        return Batch(intercept, n_splits, splits[: n_splits.sum()].copy())

    return advance


@entry
def _advance(
    model: Model,
    state: State,
    n_sweeps: int,
    rng: np.random.Generator,
    intercept: np.ndarray,
    n_splits: np.ndarray,
    splits: np.ndarray,
) -> None:
    """Record a draw after every `n_sweeps` sweeps until `intercept` is full."""
    end = 0
    for draw in range(intercept.size):
        for _ in range(n_sweeps):
            sweep(model, state, rng)
        begin, level = end, model.offset
        for index in range(model.n_trees):
            tree, node = tree_of(state.forest, index), ROOT
            level += tree.value[ROOT]
            while node:
                if tree.rule[node] != LEAF:
                    split = splits[end]
                    split.node, split.rule = node, tree.rule[node]
                    split.step = tree.value[2 * node + 1] - tree.value[node]
                    end += 1
                node = following(tree.rule, node, ROOT)
        intercept[draw], n_splits[draw] = level, end - begin
