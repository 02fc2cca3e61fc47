from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.data.table import ProjectTable
from analysis.forecast import contributions as shapley
from analysis.forecast.contributions import contributions
from analysis.forecast.precedents import N_PRECEDENTS, precedents

INPUTS = ["a", "b:rate", "c", "b:count", "d"]


def by_every_order(predict, row, typical):
    credit, orders = dict.fromkeys("abcd", 0.0), list(permutations("abcd"))
    for order in orders:
        mixed = typical.copy()
        for column in order:
            before = predict(mixed.to_frame().T)[0]
            mixed = mixed.mask(mixed.index.str.startswith(column), row)
            credit[column] += (predict(mixed.to_frame().T)[0] - before) / len(orders)
    return credit


def test_where_columns_interact_in_pairs_the_credits_are_shapleys(monkeypatch):
    monkeypatch.setattr(shapley, "_MIXED_ROWS", 3)
    rng = np.random.default_rng(0)
    rows, pairs = pd.DataFrame(rng.integers(0, 3, (4, 5)), columns=INPUTS, dtype=float), rng.normal(size=(5, 5))
    typical = pd.Series([1, 1, np.nan, 1, 1], INPUTS)
    rows.loc[0, "c"], rows.loc[3] = np.nan, typical

    def predict(inputs):
        values = inputs.fillna(-2).to_numpy()
        return ((values @ pairs) * values).sum(axis=1)

    found = contributions(predict, rows, typical)
    for number, row in rows.iterrows():
        assert found.loc[number].to_dict() == pytest.approx(by_every_order(predict, row, typical))


@given(st.integers(0, 1000))
def test_credits_add_up_for_any_model_and_never_depend_on_the_batch(seed):
    rows = pd.DataFrame(np.random.default_rng(seed).integers(0, 3, (6, 5)), columns=INPUTS, dtype=float)

    def predict(inputs):
        return np.sin(inputs.to_numpy().prod(axis=1) + inputs["a"].to_numpy())

    found = contributions(predict, rows, rows.iloc[0])
    np.testing.assert_allclose(found.sum(axis=1), predict(rows) - predict(rows)[0], atol=1e-12)
    pd.testing.assert_frame_equal(contributions(predict, rows.iloc[[4]], rows.iloc[0]), found.iloc[[4]])


def nearest(*decided, **asset):
    columns = ["project_id", "phase", "status", "indication", "mechanism", "company", "outcome_date"]
    table = ProjectTable(pd.DataFrame(decided, columns=columns).astype({"company": "str"}))
    own = {"project_id": "mine", "phase": "II", "indication": "Gout", "mechanism": "X; Y", "company": "Acme"} | asset
    found = precedents(table, pd.DataFrame([own]))
    return list(zip(table.rows["project_id"][found["row"]], found["shares"], strict=True))


def test_a_precedent_is_decided_in_the_same_phase_and_shares_more_than_a_sponsor():
    assert nearest(
        ("target", "II", "failed", "Asthma", "Y; Z", "Other", "2015"),
        ("both", "II", "succeeded", "Gout", "X", "Acme", "2001"),
        ("sponsor", "II", "failed", "Asthma", "Z", "Acme", "2015"),
        ("running", "II", "ongoing", "Gout", "X", "Acme", None),
        ("earlier", "I", "failed", "Gout", "X", "Acme", "2015"),
        ("mine", "II", "failed", "Gout", "X", "Acme", "2015"),
    ) == [("both", "indication, mechanism, company"), ("target", "mechanism")]


def test_among_equals_the_latest_come_first_and_blanks_match_nothing():
    decided = [(f"P{year}", "III", "failed", "Gout", None, None, str(year)) for year in range(2001, 2010)]
    found = nearest(*decided, phase="filed", mechanism=None, company=None)
    assert found == [(f"P{2009 - back}", "indication") for back in range(N_PRECEDENTS)]
    assert nearest(*decided, phase="III", indication="Novel") == []
