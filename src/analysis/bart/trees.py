"""The state of a chain, and how to walk its trees.

A tree is a heap: node 1 is the root, and node `v` has the children `2v` (left) and `2v + 1` (right).
"""

from typing import Any, NamedTuple

import numpy as np

from analysis.bart.jit import kernel
from analysis.bart.rowsets import overlap, shift, split, total

MAX_DEPTH = 6
N_NODES = 2 ** (MAX_DEPTH + 1)
ROOT: Any = np.int64(1)  # no plain int: numba would compile a function afresh for each literal that it is called with
LEAF = -1


class Tree(NamedTuple):
    """One tree, or with a leading axis a forest. What lies below a leaf is stale."""

    rule: np.ndarray  # [N_NODES] the rule that splits the node, or LEAF
    value: np.ndarray  # [N_NODES] the value of the node's leftmost leaf
    rows: np.ndarray  # [N_NODES, n_words] the training rows that reach the node
    size: np.ndarray  # [N_NODES] their number
    total: np.ndarray  # [N_NODES] the sum over them of what the other trees leave unexplained


def plant(n_trees: int, rows: np.ndarray) -> Tree:
    """A forest of single leaves, each of value 0, that hold the set `rows`."""
    shape = n_trees, N_NODES
    forest = Tree(
        rule=np.full(shape, LEAF, np.int64),
        value=np.zeros(shape),
        rows=np.empty((*shape, rows.size), rows.dtype),
        size=np.zeros(shape),
        total=np.zeros(shape),
    )
    forest.rows[:, ROOT] = rows
    forest.size[:, ROOT] = np.bitwise_count(rows).sum()
    return forest


@kernel
def tree_of(forest: Tree, index: int) -> Tree:
    return Tree(forest.rule[index], forest.value[index], forest.rows[index], forest.size[index], forest.total[index])


@kernel
def following(rule: np.ndarray, node: int, top: int) -> int:
    """The next node of the subtree at `top`, parents first and left before right, or 0 after the last."""
    if rule[node] != LEAF:
        return 2 * node
    while node != top and node & 1:
        node >>= 1
    return 0 if node == top else node + 1


@kernel
def add_tree(tree: Tree, value: np.ndarray, residual: np.ndarray) -> None:
    """Add to each row's residual the `value` of its leaf, in one pass for each split."""
    if tree.rule[ROOT] == LEAF:
        shift(tree.rows[ROOT], residual, value[ROOT], value[ROOT])
        return
    shift(tree.rows[3], residual, value[3], value[2])
    node = following(tree.rule, ROOT, ROOT)
    while node:
        if tree.rule[node] != LEAF:
            shift(tree.rows[2 * node + 1], residual, value[2 * node + 1] - value[node], 0.0)
        node = following(tree.rule, node, ROOT)


@kernel
def route(trial: Tree, tree: Tree, top: int, sent_right: np.ndarray, residual: np.ndarray) -> None:
    """Send the rows at `top` of `tree` down the subtree of `trial`, and count and sum them at each node."""
    trial.size[top], trial.total[top] = tree.size[top], tree.total[top]
    node = top
    while node:
        if trial.rule[node] != LEAF:
            left, right = 2 * node, 2 * node + 1
            rows = tree.rows[top] if node == top else trial.rows[node]
            split(rows, sent_right[trial.rule[node]], trial.rows[left], trial.rows[right])
            trial.size[right] = overlap(trial.rows[right], trial.rows[right])
            own = _explained(tree, top, trial.rows[right], trial.size[right])
            trial.total[right] = total(trial.rows[right], residual) + own
            trial.size[left] = trial.size[node] - trial.size[right]
            trial.total[left] = trial.total[node] - trial.total[right]
        node = following(trial.rule, node, top)


@kernel
def _explained(tree: Tree, top: int, rows: np.ndarray, size: float) -> float:
    """The sum of the tree's values over some `rows` that reach `top`."""
    explained, node = size * tree.value[top], top
    while node:
        if tree.rule[node] != LEAF:
            explained += (tree.value[2 * node + 1] - tree.value[node]) * overlap(tree.rows[2 * node + 1], rows)
        node = following(tree.rule, node, top)
    return explained


@kernel
def copy_node(source: Tree, target: Tree, node: int) -> None:
    """Copy a node's rows with their count and sum."""
    target.size[node], target.total[node] = source.size[node], source.total[node]
    rows, copy = source.rows[node], target.rows[node]
    for word in range(rows.size):
        copy[word] = rows[word]


@kernel
def graft(source: np.ndarray, top: int, target: np.ndarray, place: int) -> bool:
    """Copy the rules of the subtree at `top` to `place` in another tree. False if they would lie too deep."""
    node = top
    while node:
        width = 1
        while top * width * 2 <= node:
            width *= 2
        moved = node + (place - top) * width
        if moved >= N_NODES:
            return False
        target[moved] = source[node]
        node = following(source, node, top)
    return True


@kernel
def set_leaf(values: np.ndarray, leaf: int, value: float) -> None:
    """Set it too for each node whose leftmost leaf this is."""
    values[leaf] = value
    while not leaf & 1:
        leaf >>= 1
        values[leaf] = value
