"""One sweep of the Gibbs sampler: the latent values, then each tree in turn."""

import math
from typing import NamedTuple

import numpy as np

from analysis.bart import normal
from analysis.bart.jit import kernel
from analysis.bart.moves import try_move
from analysis.bart.rowsets import total
from analysis.bart.rules import Variables
from analysis.bart.trees import LEAF, ROOT, Tree, add_tree, following, set_leaf, sum_children, tree_of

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
    _draw_latent(model.sign, state.latent, state.residual, rng)
    trial = tree_of(state.forest, model.n_trees)
    for index in range(model.n_trees):
        tree = tree_of(state.forest, index)
        add_tree(tree, state.residual, 1.0)
        _sum_nodes(tree, state.residual)
        for _ in range(MOVES_PER_TREE):
            try_move(tree, trial, model.variables, model.sent_right, state.residual, model.leaf_variance, rng)
        _draw_leaves(tree, model.leaf_variance, rng)
        add_tree(tree, state.residual, -1.0)


@kernel
def _draw_latent(sign: np.ndarray, latent: np.ndarray, residual: np.ndarray, rng: np.random.Generator) -> None:
    stream = np.uint64(rng.random() * 2**53)
    for row in range(sign.size):
        mean = latent[row] - residual[row]
        residual[row] = sign[row] * normal.above(-sign[row] * mean, normal.uniform(stream, row))
        latent[row] = mean + residual[row]


@kernel
def _sum_nodes(tree: Tree, residual: np.ndarray) -> None:
    tree.total[ROOT] = total(tree.rows[ROOT], residual)
    node = ROOT
    while node:
        if tree.rule[node] != LEAF:
            sum_children(tree, node, residual)
        node = following(tree.rule, node, ROOT)


@kernel
def _draw_leaves(tree: Tree, leaf_variance: float, rng: np.random.Generator) -> None:
    node = ROOT
    while node:
        if tree.rule[node] == LEAF:
            variance = 1 / (tree.size[node] + 1 / leaf_variance)
            set_leaf(tree, node, variance * tree.total[node] + math.sqrt(variance) * rng.standard_normal())
        node = following(tree.rule, node, ROOT)
