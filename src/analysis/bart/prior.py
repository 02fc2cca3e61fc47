"""The prior on a tree's shape and rules, from Chipman, George and McCulloch (2010)."""

import numpy as np

from analysis.bart.jit import kernel
from analysis.bart.rules import Variables
from analysis.bart.trees import LEAF, MAX_DEPTH, N_NODES, ROOT, following

BASE, POWER = 0.95, 2.0
_DEPTH = np.log2(np.arange(N_NODES).clip(1)).astype(int)
SPLIT_PROBABILITY = np.where(_DEPTH < MAX_DEPTH, BASE / (1 + _DEPTH) ** POWER, 0)  # [N_NODES]
_NOTHING = 1e-9  # less than any variable's weight, more than rounding error


def leaf_variance(n_trees: int) -> float:
    """The variance that puts the sum of the trees within ±3 at two standard deviations."""
    return 1.5**2 / n_trees


@kernel
def open_cuts(variables: Variables, rule: np.ndarray, node: int, variable: int) -> tuple[int, int]:
    """The half-open range of a variable's cuts that the node's ancestors leave it."""
    low, high = 0, variables.n_cuts[variable]
    while node > ROOT:
        above = rule[node >> 1]
        if variables.of_rule[above] == variable:
            if node & 1:
                low = max(low, variables.cut[above] + 1)
            else:
                high = min(high, variables.cut[above])
        node >>= 1
    return low, high


@kernel
def open_weight(variables: Variables, rule: np.ndarray, node: int) -> float:
    """The weight of the variables that have a cut left at the node."""
    weight = 1.0 if variables.weight.size else 0.0
    while node > ROOT:
        variable = variables.of_rule[rule[node >> 1]]
        low, high = open_cuts(variables, rule, node, variable)
        if low >= high:
            weight -= variables.weight[variable]
        node >>= 1
    return weight if weight > _NOTHING else 0.0


@kernel
def rule_probability(variables: Variables, rule: np.ndarray, node: int) -> float:
    """The probability of the node's rule, given that it splits: 0 if its ancestors exclude the rule."""
    variable = variables.of_rule[rule[node]]
    low, high = open_cuts(variables, rule, node, variable)
    if not low <= variables.cut[rule[node]] < high:
        return 0.0
    n_rules = (high - low) * variables.n_sides[variable]
    return variables.weight[variable] / (open_weight(variables, rule, node) * n_rules)


@kernel
def draw_rule(variables: Variables, rule: np.ndarray, node: int, rng: np.random.Generator) -> int:
    """Draw a rule from the prior, at a node that has some left."""
    while True:
        variable, last, target = 0, variables.weight.size - 1, rng.random()
        while variable < last:
            middle = (variable + last) >> 1
            below = variables.cumulative_weight[middle] <= target
            variable, last = (middle + 1, last) if below else (variable, middle)
        low, high = open_cuts(variables, rule, node, variable)
        if low < high:
            n_sides = variables.n_sides[variable]
            return variables.first_rule[variable] + low * n_sides + int(rng.random() * (high - low) * n_sides)


@kernel
def subtree_probability(variables: Variables, rule: np.ndarray, top: int) -> float:
    """The probability of the subtree at `top`, given its ancestors."""
    probability, node = 1.0, top
    while node and probability:
        if rule[node] != LEAF:
            probability *= SPLIT_PROBABILITY[node] * rule_probability(variables, rule, node)
        elif open_weight(variables, rule, node):
            probability *= 1 - SPLIT_PROBABILITY[node]
        node = following(rule, node, top)
    return probability
