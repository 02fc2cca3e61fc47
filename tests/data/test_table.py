"""Labels, and the table's past."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.data import cohorts, schema
from analysis.data.history import as_of
from analysis.data.labels import label, phase_rows
from analysis.data.periods import decided_in, recent_period
from analysis.data.simulator import simulate
from analysis.data.table import ProjectTable, Source
from analysis.data.visibility import known_at_start
from analysis.errors import UnsupportedError

TABLE = simulate(n_projects=600).table


def table_of(states, **options):
    projects = pd.DataFrame(
        [(name, *state.split()) for name, state in states.items()], columns=["project_id", "phase", "status"]
    )
    return ProjectTable(phase_rows(projects.assign(indication="Gout"), "filing"), **options)


@pytest.mark.parametrize(
    ("stage", "status", "ends_at", "labels"),
    [
        ("I", "ongoing", "filing", ["ongoing", None, None]),
        ("II", "failed", "filing", ["succeeded", "failed", None]),
        ("II", "succeeded", "filing", ["succeeded", "succeeded", None]),
        ("filed", "failed", "filing", ["succeeded"] * 3),
        ("filed", "ongoing", "approval", ["succeeded", "succeeded", "ongoing"]),
        ("approved", "failed", "approval", ["succeeded"] * 3),
    ],
)
def test_the_label_grid(stage, status, ends_at, labels):
    assert [label(stage, status, phase, ends_at) for phase in schema.PHASES] == labels


def test_a_row_never_sees_a_later_phases_column():
    rows = TABLE.rows
    assert rows.loc[rows["phase"] == "I", ["phase2_cost", "phase3_result"]].isna().all(axis=None)
    assert rows.loc[rows["phase"] == "III", "phase2_cost"].notna().any()


@given(st.dates(pd.Timestamp("2011-01-01").date(), pd.Timestamp("2019-06-30").date()))
def test_the_past_holds_no_later_date_and_rolls_back_in_any_steps(day):
    then = as_of(TABLE, day).rows
    assert then.select_dtypes("datetime").max().max() <= pd.Timestamp(day)
    assert not (then["orphan"] & then["orphan_date"].isna()).any()
    assert then.loc[(then["phase"] == "I") & (then["status"] == "ongoing"), "phase1_result"].isna().all()
    pd.testing.assert_frame_equal(then, as_of(as_of(TABLE, "2019-07-01"), day).rows)


def test_late_features_are_hidden_at_a_phases_start():
    start = known_at_start(TABLE)
    late = TABLE.rows["expedited_date"] > TABLE.rows["phase_start"]
    assert late.any()
    assert (start["expedited"] == (TABLE.rows["expedited"] & ~late)).all()
    assert start.loc[start["phase"] == "II", "phase2_cost"].isna().all()


def test_snapshots_give_the_past_and_each_fate_of_a_cohort():
    then = table_of(dict.fromkeys("abcdef", "II ongoing"), known_at=pd.Timestamp("2018"))
    states = {"a": "III ongoing", "b": "II failed", "c": "II ongoing", "d": "I ongoing", "e": "unknown failed"}
    now = table_of(states, known_at=pd.Timestamp("2022"), snapshots=(then,))
    assert as_of(now, "2020").fingerprint == then.fingerprint
    fates = cohorts.cohort(then, now)["fate"]
    assert fates.tolist() == ["succeeded", "failed", "undecided", "moved_back", "stopped_unphased", "lost"]
    assert [cohorts.passed(fates, treatment).mean() for treatment in ("failed", "excluded")] == [1 / 3, 1 / 2]
    with pytest.raises(UnsupportedError, match="No snapshot is as old"):
        as_of(now, "2010")


def test_a_stop_in_an_export_that_cannot_tell_failures_is_no_failure():
    then = table_of(dict.fromkeys("abc", "II ongoing"))
    states = {"a": "III failed", "b": "II failed", "c": "unknown failed"}
    fates = cohorts.cohort(then, table_of(states, source=Source("export", tells_failures=False)))["fate"]
    assert fates.tolist() == ["succeeded", "partly_stopped", "partly_stopped"]
    assert cohorts.passed(fates, "failed").count() == 1


def test_an_outcome_belongs_to_a_period_only_if_its_project_ran_in_it():
    states = {"ran": "I ongoing", "revived": "II failed", "moved back": "III ongoing"}
    then = table_of(states, known_at=pd.Timestamp("2018"))
    states = {"ran": "II failed", "revived": "III failed", "moved back": "I failed", "newly listed": "III failed"}
    now = table_of(states, known_at=pd.Timestamp("2022"), snapshots=(then,))
    rows = decided_in(now, recent_period(now))
    assert rows[["project_id", "phase"]].to_numpy().tolist() == [["ran", "I"], ["ran", "II"]]


def test_a_table_without_history_names_what_it_needs():
    with pytest.raises(UnsupportedError, match="phase1_start"):
        as_of(table_of({"a": "I failed", "b": "II ongoing"}), "2015")
