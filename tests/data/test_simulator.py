from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from analysis.data import schema
from analysis.data.history import as_of, is_dated
from analysis.data.simulator import simulate
from analysis.data.simulator.mechanism import Switches
from analysis.errors import InputError

OFF = dict.fromkeys(asdict(Switches()), False)


@pytest.fixture(scope="module")
def default():
    return simulate()


def with_truth(simulation):
    truth = simulation.truth.drop(columns=["phase_start", "outcome_date"])
    return simulation.table.rows.merge(truth, on=["project_id", "phase"], validate="1:1")


def surprise(rows, probability):
    """How many standard errors more passed than `probability` says."""
    p = rows[probability]
    return (rows["passed"] - p).sum() / np.sqrt((p * (1 - p)).sum())


def test_default_has_the_papers_shape(default):
    projects = default.projects
    assert len(projects) == projects["project_id"].nunique() == 8785
    assert default.table.ongoing()["phase"].value_counts().to_dict() == {"I": 1858, "II": 2372, "III": 559}
    assert projects["molecule"].nunique() > 4500
    assert projects["company"].nunique() > 1300
    assert not projects.duplicated(["molecule", "indication"]).any()
    assert len(default.table.decided("III")) > 300
    assert is_dated(default.table)


def test_every_column_is_typed_and_described():
    table = simulate(n_projects=300, giveaways=True).table
    features = schema.feature_columns(table.rows)
    assert {str(table.rows[name].dtype) for name in features} == {"float64", "boolean", "str"}
    assert {*features, *schema.CATEGORIES} == set(table.source.notes)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(300, 1500), st.fixed_dictionaries(dict.fromkeys(OFF, st.booleans())))
def test_any_table_agrees_with_its_truth_and_holds_no_future(seed, n_projects, switches):
    simulation = simulate(seed, n_projects, **switches)
    rows = with_truth(simulation)
    decided = rows[schema.is_decided(rows)]
    assert len(simulation.projects) == n_projects
    assert len(rows) == len(simulation.table.rows)
    assert (schema.outcomes(decided) == decided["passed"]).all()
    assert (decided["outcome_date"] > decided["phase_start"]).all()
    assert simulation.projects.select_dtypes("datetime").max().max() <= simulation.table.known_at
    assert (simulation.table.ongoing()["phase"] == "I").sum() == round(1858 * n_projects / 8785)


def test_the_seed_decides_everything():
    pd.testing.assert_frame_equal(simulate(1, 300).projects, simulate(1, 300).projects)
    assert not simulate(1, 300).projects["status"].equals(simulate(2, 300).projects["status"])


def test_too_small_a_table_is_refused():
    with pytest.raises(InputError, match="at least 300"):
        simulate(n_projects=50)


def test_truth_is_calibrated_for_ongoing_projects_given_what_is_visible():
    rows = with_truth(simulate(n_projects=40_000))
    rows = rows[schema.is_ongoing(rows)]
    views = [
        pd.qcut(rows["p_true"], 5),
        pd.qcut(rows["phase_start"], 5),
        rows["phase2_result"].fillna("none"),
        rows["patent_years"].isna(),
        rows["expedited"],
    ]
    for view in views:
        for _, group in rows.groupby(["phase", view], observed=True):
            assert abs(surprise(group, "p_true")) < 3.5
    assert surprise(rows, "p_start") < -5  # failures linger, so censoring matters


def test_with_all_switches_off_no_column_or_blank_tells_more_than_the_truth():
    simulation = simulate(n_projects=20_000, **OFF)
    rows = with_truth(simulation)
    rows = rows[rows["phase_start"] < "2015"]  # old enough to have played out
    for name in schema.feature_columns(simulation.table.rows):
        values = rows[name] > rows[name].median() if rows[name].dtype == float else rows[name]
        for _, group in rows.groupby(["phase", rows[name].isna(), values], dropna=False):
            assert len(group) < 30 or abs(surprise(group, "p_start")) < 4, name


@pytest.mark.parametrize(
    ("switch", "tell"),
    [
        ("late_features", lambda rows: rows["phase2_cost"].fillna(15)),
        ("late_features", lambda rows: rows["phase2_result"] == "Positive"),
        ("late_features", lambda rows: rows["expedited_date"] > rows["outcome_date"]),
        ("informative_missingness", lambda rows: rows[["route", "patent_years", "rd_spend"]].notna().sum(axis=1)),
        ("giveaways", lambda rows: rows["reason_for_stopping"].isna()),
    ],
)
def test_each_leak_is_plainly_there(switch, tell):
    rows = simulate(n_projects=4000, **OFF | {switch: True}).table.decided("II")
    assert roc_auc_score(schema.outcomes(rows), tell(rows)) > 0.58


@pytest.mark.parametrize("column", ["company", "mechanism", "molecule"])
def test_shared_effects_make_related_projects_fare_alike(column):
    def log_odds(simulation):
        return logit(simulation.truth.query("phase == 'I'")["p_start"].to_numpy())

    plain, shared = simulate(0, 1000, **OFF), simulate(0, 1000, **OFF | {f"{column}_effects": True})
    effects = pd.Series(log_odds(shared) - log_odds(plain)).groupby(plain.projects[column])
    assert effects.std().max() < 1e-9
    assert effects.mean().std() > 0.25


def test_rolling_back_shows_the_projects_that_were_running(default):
    then = as_of(default.table, "2016-06-30").ongoing()
    running = default.truth.query("phase_start <= '2016-06-30' < outcome_date")
    assert then[["project_id", "phase"]].to_numpy().tolist() == running[["project_id", "phase"]].to_numpy().tolist()
