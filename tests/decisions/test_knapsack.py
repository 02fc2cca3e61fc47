from contextlib import nullcontext
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.decisions import knapsack
from analysis.decisions.knapsack import select


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(-5, 40), *[st.integers(0, 30)] * 3), min_size=1, max_size=10),
    st.lists(st.integers(0, 100), min_size=1, max_size=3),
    st.sampled_from([1e-7, 0.1, 1, 1e9]),
)
def test_the_selection_is_the_best_of_all_subsets_in_any_unit(projects, budgets, unit):
    gains, costs = np.array(projects, dtype=float)[:, 0], np.array(projects, dtype=float)[:, 1 : 1 + len(budgets)]
    subsets = np.array(list(product([0, 1], repeat=len(gains))))
    funded = select(gains * unit, costs * unit, np.array(budgets) * unit).funded
    assert (costs[funded].sum(axis=0) <= budgets).all()
    assert gains[funded].sum() == (subsets @ gains)[(subsets @ costs <= budgets).all(axis=1)].max()


def test_a_large_selection_agrees_with_dynamic_programming():
    rng = np.random.default_rng(0)
    gains, costs, budget = rng.random(3000), rng.choice([3, 8, 30], 3000), 9001
    best = np.zeros(budget + 1)
    for gain, cost in zip(gains, costs, strict=True):
        best[cost:] = np.maximum(best[cost:], best[:-cost] + gain)
    assert gains[select(gains, costs.astype(float), budget).funded].sum() == pytest.approx(best[-1], abs=1e-8)


def test_a_quick_selection_misses_no_more_than_it_says():
    rng = np.random.default_rng(0)
    gains, costs = rng.random(60), rng.random((60, 2))
    quick, best = select(gains, costs, [12, 12], tolerance=0.05), select(gains, costs, [12, 12])
    assert best.shortfall == 0
    assert 0 < gains[best.funded].sum() - gains[quick.funded].sum() <= quick.shortfall


def test_the_solver_prints_nothing(capfd, monkeypatch):
    rng = np.random.default_rng(24)
    costs = rng.lognormal(4, 0.7, 20)
    problem = costs * rng.uniform(0.9, 1.1, 20), costs, costs.sum() / 2
    select(*problem)
    assert capfd.readouterr().out == ""
    monkeypatch.setattr(knapsack, "_silence", nullcontext)
    select(*problem)
    if not capfd.readouterr().out:
        pytest.xfail("This HiGHS is quiet on the problem by itself, so `_silence` may no longer be needed.")
