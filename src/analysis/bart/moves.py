"""Metropolis-Hastings moves on one tree's rules, with its leaf values integrated out.

A move edits `trial`, a copy of the rules. It returns the top of the subtree that it changed, and the probability of
proposing the way back over that of the way there: 0 if it has nothing to propose.
"""

import math

import numpy as np

from analysis.bart.jit import kernel
from analysis.bart.prior import draw_rule, open_weight, rule_probability, subtree_probability
from analysis.bart.rules import Variables
from analysis.bart.trees import LEAF, ROOT, Tree, add_tree, copy_node, following, graft, route

_NONE = np.int64(0)
_REACH = 8  # rules on either side that a nudge can go to


@kernel
def try_move(
    tree: Tree,
    trial: Tree,
    variables: Variables,
    sent_right: np.ndarray,
    residual: np.ndarray,
    leaf_variance: float,
    rng: np.random.Generator,
) -> None:
    """Propose one move, and make it if it is accepted."""
    graft(tree.rule, ROOT, trial.rule, ROOT)
    choice = rng.random()
    if choice < 0.35:
        top, odds = _insert(tree.rule, trial.rule, variables, rng)
    elif choice < 0.7:
        top, odds = _remove(tree.rule, trial.rule, variables, rng)
    elif choice < 0.85:
        top, odds = _change(tree.rule, trial.rule, variables, rng)
    else:
        top, odds = _nudge(tree.rule, trial.rule, variables, rng)
    if odds:
        odds *= subtree_probability(variables, trial.rule, top) / subtree_probability(variables, tree.rule, top)
    if not odds:
        return
    route(trial, tree, top, sent_right, residual)
    gain = _log_likelihood(trial, top, leaf_variance) - _log_likelihood(tree, top, leaf_variance)
    if rng.random() < odds * math.exp(gain):
        _accept(tree, trial, top, residual)


@kernel
def _accept(tree: Tree, trial: Tree, top: int, residual: np.ndarray) -> None:
    """The old leaves are about to go, so their values return to the residual first."""
    add_tree(tree, tree.value, residual)
    for node in range(tree.value.size):
        tree.value[node] = 0
    node = top
    while node:
        tree.rule[node] = trial.rule[node]
        if node != top:
            copy_node(trial, tree, node)
        node = following(trial.rule, node, top)


@kernel
def _insert(rule: np.ndarray, trial: np.ndarray, variables: Variables, rng: np.random.Generator) -> tuple[int, float]:
    """Put a new split above any node, with a new leaf on its other side. Above a leaf, this is BART's *grow*."""
    n_splits = _count_splits(rule)
    node = _pick(rule, n_splits + 1, n_splits, rng)
    side = int(rng.random() < 0.5)
    if not (open_weight(variables, rule, node) and graft(rule, node, trial, 2 * node + side)):
        return node, 0.0
    trial[node] = draw_rule(variables, rule, node, rng)
    trial[2 * node + 1 - side] = LEAF
    return node, 2 * (2 * n_splits + 1) / ((n_splits + 2) * rule_probability(variables, trial, node))


@kernel
def _remove(rule: np.ndarray, trial: np.ndarray, variables: Variables, rng: np.random.Generator) -> tuple[int, float]:
    """Take out a leaf, and put its sibling in their parent's place. If the sibling is a leaf, this is *prune*."""
    n_splits = _count_splits(rule)
    if not n_splits:
        return ROOT, 0.0
    leaf = _pick(rule, n_splits + 1, _NONE, rng)
    node = leaf >> 1
    graft(rule, leaf ^ 1, trial, node)
    return node, (n_splits + 1) * rule_probability(variables, rule, node) / (2 * (2 * n_splits - 1))


@kernel
def _change(rule: np.ndarray, trial: np.ndarray, variables: Variables, rng: np.random.Generator) -> tuple[int, float]:
    """Give a split a new rule from the prior."""
    n_splits = _count_splits(rule)
    if not n_splits:
        return ROOT, 0.0
    node = _pick(rule, _NONE, n_splits, rng)
    trial[node] = draw_rule(variables, rule, node, rng)
    return node, rule_probability(variables, rule, node) / rule_probability(variables, trial, node)


@kernel
def _nudge(rule: np.ndarray, trial: np.ndarray, variables: Variables, rng: np.random.Generator) -> tuple[int, float]:
    """Move a split to a nearby rule of the same variable."""
    n_splits = _count_splits(rule)
    if not n_splits:
        return ROOT, 0.0
    node = _pick(rule, _NONE, n_splits, rng)
    step = int(rng.random() * 2 * _REACH) - _REACH
    trial[node] = rule[node] + step + (step >= 0)
    exists = 0 <= trial[node] < variables.of_rule.size
    return node, 1.0 if exists and variables.of_rule[trial[node]] == variables.of_rule[rule[node]] else 0.0


@kernel
def _count_splits(rule: np.ndarray) -> int:
    count, node = 0, ROOT
    while node:
        count += rule[node] != LEAF
        node = following(rule, node, ROOT)
    return count


@kernel
def _pick(rule: np.ndarray, n_leaves: int, n_splits: int, rng: np.random.Generator) -> int:
    """A random one of the tree's leaves and splits. A count of 0 leaves that kind of node out."""
    skip, node = int(rng.random() * (n_leaves + n_splits)), ROOT
    while True:
        if n_leaves if rule[node] == LEAF else n_splits:
            if not skip:
                return node
            skip -= 1
        node = following(rule, node, ROOT)


@kernel
def _log_likelihood(tree: Tree, top: int, leaf_variance: float) -> float:
    """The marginal log likelihood of the subtree's rows, less the terms that no move changes."""
    fit, spread, node = 0.0, 1.0, top
    while node:
        if tree.rule[node] == LEAF:
            shrinkage = 1 + tree.size[node] * leaf_variance
            fit += leaf_variance * tree.total[node] ** 2 / shrinkage
            spread *= shrinkage
        node = following(tree.rule, node, top)
    return (fit - math.log(spread)) / 2
