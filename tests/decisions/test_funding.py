from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.decisions.funding import choose


@settings(max_examples=100)
@given(
    st.lists(st.tuples(st.integers(-5, 40), st.integers(0, 30)), min_size=1, max_size=10),
    st.integers(1, 100),
    st.sampled_from([1e-7, 0.1, 1, 1e9]),
)
def test_the_choice_is_the_best_of_all_subsets_in_any_unit(projects, budget, unit):
    gains, costs = np.array(projects, dtype=float).T
    subsets = np.array(list(product([0, 1], repeat=len(gains))))
    chosen = choose(gains * unit, costs * unit, budget * unit).funded
    assert costs[chosen].sum() <= budget
    assert gains[chosen].sum() == (subsets @ gains)[subsets @ costs <= budget].max()


def test_a_large_choice_agrees_with_dynamic_programming():
    rng = np.random.default_rng(0)
    gains, costs, budget = rng.random(3000), rng.choice([3, 8, 30], 3000), 9001
    best = np.zeros(budget + 1)
    for gain, cost in zip(gains, costs, strict=True):
        best[cost:] = np.maximum(best[cost:], best[:-cost] + gain)
    assert gains[choose(gains, costs.astype(float), budget).funded].sum() == pytest.approx(best[-1], abs=1e-8)
