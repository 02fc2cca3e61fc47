from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.decisions.funding import choose
from analysis.errors import InputError
from analysis.forecast.stage_costs import named_numbers, own_costs
from analysis.settings import Settings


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


def test_costs_come_from_each_rows_own_phase():
    rows = pd.DataFrame({"phase": ["I", "II", "III"], "phase1_cost": 1.0, "phase2_cost": 2.0, "spend": 9.0})
    np.testing.assert_equal(own_costs(rows, Settings()).to_numpy(), [1, 2, np.nan])
    assert own_costs(rows, Settings(cost_column="spend")).tolist() == [9, 9, 9]
    assert own_costs(rows[["phase"]], Settings()) is None


def test_a_misspelt_column_is_refused():
    with pytest.raises(InputError, match="Did you mean 'peak_sales'"):
        named_numbers(pd.DataFrame({"peak_sales": [1.0]}), Settings(value_column="peak_sale"), "value_column")
