import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.simulator import simulate
from analysis.data.visibility import for_comparison, known
from benchmarks.present_state import early_features, present_states, with_columns

SIMULATION = simulate(seed=7, n_projects=4000)
PRESENT = present_states(SIMULATION, 2, np.random.default_rng(1))
EARLY = early_features(SIMULATION, 1, np.random.default_rng(2))


def seen(table):
    return {*for_comparison(table), *known(table).rows}


def test_noisy_present_states_are_withheld_and_early_or_drifting_features_stay():
    table = Study(with_columns(SIMULATION, PRESENT | EARLY)).table
    assert set(table.withheld) == set(PRESENT)
    assert seen(table).isdisjoint(PRESENT)
    assert seen(table) >= set(EARLY)


def test_they_are_told_apart_without_dates_too():
    early = {name: EARLY[name] for name in ("quality", "foresight", "drift", "novel")}
    # Without their dates, the designations say only what a project has been granted by now.
    withheld = Study(with_columns(SIMULATION, PRESENT | early, dated=False)).table.withheld
    assert set(withheld) == {*PRESENT, "orphan", "expedited"}


def test_a_size_that_belongs_to_each_rows_own_phase_is_no_present_state():
    rows = SIMULATION.table.rows
    size = rows["phase"].map({"I": 30, "II": 120, "III": 600}) * np.random.default_rng(0).lognormal(size=len(rows))
    assert not Study(SIMULATION.table.with_rows(rows.assign(size=size))).table.withheld


@pytest.mark.parametrize("setting", [{"keep_columns": "sites"}, {"column_known": {"sites": "start"}}])
def test_the_user_can_vouch_for_a_column(setting):
    assert "sites" in seen(Study(with_columns(SIMULATION, PRESENT), **setting).table)


def test_decision_inputs_reach_no_model_whatever_they_hold():
    noise = pd.Series(np.random.default_rng(0).uniform(0.1, 0.9, len(SIMULATION.projects)))
    inputs = dict.fromkeys(["cost", "value", "override_phase2", "margin", "budgeted"], noise)
    table = Study(SIMULATION.projects.assign(**inputs), column_roles={"budgeted": "decision input"}).table
    assert set(inputs) <= set(table.rows)
    assert seen(table).isdisjoint(inputs)
