"""One sweep of the Gibbs sampler: the latent values, then each tree in turn."""

import math
from typing import NamedTuple

import numpy as np

from analysis.bart import normal
from analysis.bart.jit import kernel
from analysis.bart.moves import try_move
from analysis.bart.rowsets import total
from analysis.bart.rules import Variables
from analysis.bart.trees import LEAF, ROOT, Tree, add_tree, following, set_leaf, tree_of

MOVES_PER_TREE = 2


class Model(NamedTuple):
    """What all chains share and none changes."""

    sign: np.ndarray  # [n_rows] +1 for the positive class, -1 for the other
    sent_right: np.ndarray  # [n_rules, n_words] the rows that each rule sends right
    variables: Variables
    n_trees: int
    leaf_variance: float
    offset: float


class State(NamedTuple):
    """What a chain changes. The vectors are padded to whole words."""

    forest: Tree  # with one tree to spare, on which moves are tried
    latent: np.ndarray  # [n_rows] positive just where the class is
    residual: np.ndarray  # [n_rows] the latent value less the offset and the sum of the trees


@kernel
def sweep(model: Model, state: State, rng: np.random.Generator) -> None:
    """The residual stays net of the tree in hand, which saves a pass over the rows to add that tree back."""
    _draw_latent(model.sign, state.latent, state.residual, rng)
    trial = tree_of(state.forest, model.n_trees)
    unexplained = total(trial.rows[ROOT], state.residual)
    for index in range(model.n_trees):
        tree = tree_of(state.forest, index)
        _sum_nodes(tree, state.residual, unexplained)
        for _ in range(MOVES_PER_TREE):
            try_move(tree, trial, model.variables, model.sent_right, state.residual, model.leaf_variance, rng)
        unexplained = _draw_leaves(tree, trial.value, model.leaf_variance, rng)
        add_tree(tree, trial.value, state.residual)


@kernel
def _draw_latent(sign: np.ndarray, latent: np.ndarray, residual: np.ndarray, rng: np.random.Generator) -> None:
    """By the inverse of the truncated distribution. Three short loops keep the processor busier than one long one."""
    stream = np.uint64(rng.random() * 2**53)
    for row in range(sign.size):
        latent[row] -= residual[row]
        residual[row] = normal.uniform(stream, row)
    for row in range(sign.size):
        residual[row] *= normal.cdf(sign[row] * latent[row])
    for row in range(sign.size):
        residual[row] = sign[row] * normal.above(-sign[row] * latent[row], residual[row])
        latent[row] += residual[row]


@kernel
def _sum_nodes(tree: Tree, residual: np.ndarray, unexplained: float) -> None:
    """Set each node's `total`. `unexplained` is the sum of the whole residual."""
    tree.total[ROOT] = unexplained
    node = ROOT
    while node:
        if tree.rule[node] != LEAF:
            tree.total[2 * node + 1] = total(tree.rows[2 * node + 1], residual)
            tree.total[2 * node] = tree.total[node] - tree.total[2 * node + 1]
        else:
            own, above = tree.size[node] * tree.value[node], node
            while above:
                tree.total[above] += own
                above >>= 1
        node = following(tree.rule, node, ROOT)


@kernel
def _draw_leaves(tree: Tree, drop: np.ndarray, leaf_variance: float, rng: np.random.Generator) -> float:
    """Give each leaf a new value, note in `drop` by how much it fell, and return the sum of the new residual."""
    node, unexplained = ROOT, tree.total[ROOT]
    while node:
        if tree.rule[node] == LEAF:
            variance = 1 / (tree.size[node] + 1 / leaf_variance)
            value = variance * tree.total[node] + math.sqrt(variance) * rng.standard_normal()
            set_leaf(drop, node, tree.value[node] - value)
            set_leaf(tree.value, node, value)
            unexplained -= tree.size[node] * value
        node = following(tree.rule, node, ROOT)
    return unexplained
