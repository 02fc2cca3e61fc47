"""On simulated tables, where each leak can be planted alone."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.columns import Column, Known, Role
from analysis.data.history import as_of
from analysis.data.simulator import simulate
from analysis.data.simulator.mechanism import Switches
from analysis.validation import leakage
from analysis.validation.leakage import FORWARD, GIVEAWAYS, GROUPED, NEUTRAL, NO_LATE, PAPER, WHOLE_TABLE

pytestmark = pytest.mark.usefixtures("short_chains")
HONEST = dict.fromkeys(asdict(Switches()), False) | {
    "nonlinear": True,
    "company_effects": True,
    "mechanism_effects": True,
}


def ladder(table):
    steps = Study(table, phases="I", repeats=3, jobs=1).leakage()
    return steps.query("model == 'BART'").set_index("step")


def walked(table):
    """BART's AUC at each step on random splits. The forward step would take longer than all of them."""
    ladder = Study(table, phases="I", repeats=3, jobs=1).ladder
    scores = {step: results.scores for step, results in ladder.walk(ladder.plan()).items()}
    return pd.concat(scores).query("model == 'BART'")["auc"].groupby(level=0, sort=False).mean()


def drops(table):
    """How far the AUC falls on reaching each step."""
    return -walked(table).diff()


def test_without_leaks_the_steps_below_the_first_agree():
    steps = ladder(simulate(n_projects=6000, **HONEST).table)
    below = steps.loc[PAPER:]
    assert below.index.tolist() == [PAPER, NO_LATE, NEUTRAL, GROUPED, FORWARD]
    assert below["low"].max() < below["high"].min()
    assert steps.loc[WHOLE_TABLE, "low"] > below["high"].max()


@pytest.mark.parametrize(("switch", "step"), [("late_features", NO_LATE), ("informative_missingness", NEUTRAL)])
def test_a_planted_leak_falls_at_its_own_step(switch, step):
    falls = drops(simulate(n_projects=5000, **HONEST | {switch: True}).table)[[NO_LATE, NEUTRAL, GROUPED]]
    assert falls[step] > 0.08
    assert falls.drop(step).abs().max() < 0.04


def test_a_give_away_shows_only_where_it_is_let_in():
    steps = walked(simulate(n_projects=2000, **HONEST | {"giveaways": True}).table)
    assert steps[GIVEAWAYS] > steps[WHOLE_TABLE]
    assert steps[PAPER] < 0.75


def test_one_molecule_listed_several_times_falls_when_molecules_are_held_out():
    table = simulate(n_projects=1200, **HONEST).table
    copies = [table.rows.assign(project_id=table.rows["project_id"] + letter) for letter in "abcd"]
    falls = drops(replace(table, rows=pd.concat(copies)))[[NO_LATE, NEUTRAL, GROUPED]]
    assert falls[GROUPED] > 0.15
    assert falls.drop(GROUPED).abs().max() < 0.04


def test_a_source_names_its_own_steps_and_what_is_held_out():
    table = simulate(n_projects=1500, **HONEST).table
    tell = (table.rows["status"] == "succeeded") + np.random.default_rng(0).normal(0, 0.7, len(table.rows))
    rows = table.rows.drop(columns="molecule").assign(results_posted=tell)
    table = replace(table, rows=rows, source=replace(table.source, labels={"mechanism": "Target"}))
    table = table.with_columns({"results_posted": Column(Role.FEATURE, Known.EXPORT, step="results removed")})
    ladder = Study(table, phases="I", repeats=4, jobs=1).ladder
    results = ladder.walk(ladder.plan())
    changes = ladder.changes(results).set_index("step")
    assert changes.index.tolist() == [PAPER, "results removed", NO_LATE, NEUTRAL, "whole targets held out"]
    assert changes.loc["results removed", "mean"] < -0.1
    assert abs(changes.loc[NO_LATE, "mean"]) < 0.04
    # The paper's protocol is the comparison itself, so it has one value in the whole book.
    aucs = ladder.comparison.baselines.summary().query("metric == 'auc'").set_index("model")["mean"]
    assert results[PAPER].scores.groupby("model")["auc"].mean().to_dict() == pytest.approx(
        aucs[["BART", "HIST"]].to_dict()
    )


def test_blanks_alone_predict_only_where_they_follow_the_outcome():
    tables = (simulate(n_projects=3000, **HONEST | {"informative_missingness": on}).table for on in (False, True))
    random, telling = (Study(table, phases="I", jobs=1).ladder.missingness_alone()["auc"].item() for table in tables)
    assert random == pytest.approx(0.5, abs=0.04)
    assert telling > 0.72


def test_a_step_that_the_table_cannot_support_names_what_it_needs():
    table = simulate(n_projects=600).table
    steps = ladder(replace(table, rows=table.rows[["project_id", "indication", "phase", "status"]]))
    assert steps["auc"].dropna().index.tolist() == [WHOLE_TABLE, PAPER]
    assert steps.loc[GROUPED, "note"] == leakage.NEEDS[GROUPED]
    assert "phase1_start" in steps.loc[FORWARD, "note"]


def rewritten_after(table, cutoff):
    """The table with another future: later outcomes reversed, and later projects, grants and results changed."""
    rows = table.rows.copy()
    ended_later, began_later = rows["outcome_date"] > cutoff, rows["phase_start"] > cutoff
    rows.loc[ended_later, "status"] = rows["status"].map({"failed": "succeeded", "succeeded": "failed"})
    rows.loc[began_later, ["company", "patent_years"]] = "Another", 1.0
    rows.loc[ended_later & (rows["phase"] == "I"), "phase1_cost"] *= 3
    rows.loc[rows["orphan_date"] > cutoff, ["orphan", "orphan_date"]] = False, pd.NaT
    return replace(table, rows=rows)


@pytest.mark.parametrize("from_snapshots", [False, True])
def test_nothing_after_the_cutoff_changes_a_forecast(from_snapshots, tmp_path, monkeypatch):
    table, cutoff = simulate(n_projects=1500).table, pd.Timestamp("2016-12-31")
    if from_snapshots:
        table = replace(table, snapshots=(as_of(table, "2014-12-31"), as_of(table, cutoff)))
    before = Study(table, phases="I,II", jobs=1).forward_test
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    after = Study(rewritten_after(table, cutoff), phases="I,II", jobs=1).forward_test
    methods = ["phasebook", "paper", "HIST", "base rate"]
    assert before.cutoff == cutoff
    assert before.predictions[methods].notna().all(axis=None)
    pd.testing.assert_frame_equal(before.predictions[methods], after.predictions[methods], check_exact=True)
    latest = [test.where("cutoff == cutoff.max()").scores["auc"] for test in (before, after)]
    assert sum(latest).tolist() == pytest.approx([1] * 8)
