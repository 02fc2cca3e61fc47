"""The comparison leaks nothing, wastes nothing and hides no failure."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from analysis import Study
from analysis.cache import Cache
from analysis.data import schema
from analysis.data.simulator import simulate
from analysis.errors import InputError, UnsupportedError
from analysis.features import design, missing
from analysis.models.learners import DISCR, HIST
from analysis.validation import units
from analysis.validation.splits import draw
from analysis.validation.workbench import Recipe, Workbench

TABLE = simulate(n_projects=1200).table


def study(table=TABLE, **settings):
    return Study(table, **{"phases": "I", "repeats": 2, "jobs": 1} | settings)


def counted(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or original(*arguments))
    return calls


def first_split(table):
    """Every model's validation probabilities, with preprocessing and tuning chosen inside that split."""
    comparison = study(table).comparison
    results = comparison.validate([*comparison.learners, DISCR, HIST], comparison.splits(1), "")
    return {choice.recipe.learner.name: (choice.cutoff, *unit.probability) for _, choice, unit in results.units}


def test_changing_validation_labels_changes_no_choice_or_prediction():
    held = draw(TABLE, study().comparison.splits(1)[0]).validation["project_id"]
    status = TABLE.rows["status"]
    flipped = status.mask(
        TABLE.rows["project_id"].isin(held), status.replace({"failed": "succeeded", "succeeded": "failed"})
    )
    before, after = first_split(TABLE), first_split(replace(TABLE, rows=TABLE.rows.assign(status=flipped)))
    assert len(before) == 10
    assert all(len(scores) == 1 + len(held) for scores in before.values())
    assert before == after


def test_shuffled_labels_give_every_model_an_auc_near_a_half():
    rows = simulate(n_projects=2500).table.decided("I")
    shuffled = study(
        replace(TABLE, rows=rows.assign(status=np.random.default_rng(0).permutation(rows["status"]))), repeats=3
    )
    aucs = pd.concat([shuffled.performance(), shuffled.baselines()]).query("metric == 'auc'")
    assert aucs["model"].nunique() == 10
    assert aucs["mean"].between(0.44, 0.56).all()


def test_the_choice_is_the_best_option_that_scores_every_project():
    trials = study().comparison.trials()
    assert set(trials.query("step == 'missing'")["option"]) == {"own handling", "5NN", "complete case"}
    assert set(trials.query("step == 'selector'")["option"]) == {"none", "LASSO", "RF_SE", "BART_IP"}
    assert (trials.query("option == 'complete case'")["coverage"] < 1).all()
    best = trials.query("coverage == 1").groupby(["model", "step"])["auc"].max()
    pd.testing.assert_series_equal(trials[trials["chosen"]].groupby(["model", "step"])["auc"].sum(), best)


def test_more_repeats_fit_only_the_new_splits_and_share_each_ones_matrices(monkeypatch):
    settings = {"models": "PROBIT,DT", "phases": "II"}
    first = study(repeats=10, **settings).comparison.models.scores
    fits = counted(monkeypatch, units, "Workbench")
    designs, imputers = (
        counted(monkeypatch, design.Design, "fit"),
        counted(monkeypatch, missing.NeighbourImputer, "fit"),
    )
    more = study(repeats=25, **settings).comparison.models.scores
    assert [split.repeat for _, split in fits] == list(range(10, 25))
    assert len(designs) == len(imputers) == 15
    pd.testing.assert_frame_equal(more.query("repeat < 10"), first)


def test_results_do_not_depend_on_the_workers(tmp_path, monkeypatch):
    one = study().performance()
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    pd.testing.assert_frame_equal(study(jobs=2).performance(), one, check_exact=True)


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    store = Cache.__setitem__

    def store_until_killed(cache, key, unit):
        if key[-1][0].repeat == 2:
            raise KeyboardInterrupt
        store(cache, key, unit)

    with monkeypatch.context() as patch:
        patch.setattr(Cache, "__setitem__", store_until_killed)
        with pytest.raises(KeyboardInterrupt):
            study(models="DT", repeats=4).performance()
    fits = counted(monkeypatch, units, "Workbench")
    assert study(models="DT", repeats=4).performance()["splits"].max() == 4
    assert [split.repeat for _, split in fits] == [2, 3]


class Fragile(DummyClassifier):
    def fit(self, X, y):
        if y.sum() % 2:
            raise RuntimeError("an odd day")
        return super().fit(X, y)


def test_a_learner_that_fails_on_a_split_is_reported_and_never_averaged():
    contest = study(models="DT", repeats=6).with_learner("Fragile", Fragile())
    aucs = contest.performance().query("metric == 'auc'").set_index("model")
    assert 0 < aucs.loc["Fragile", "failed"] < 6
    assert aucs["mean"].isna().to_dict() == {"DT": False, "Fragile": True}
    assert contest.comparison.models.problems()["message"].tolist() == ["RuntimeError: an odd day"]
    assert set(contest.robustness.by_area()["model"]) == {"DT"}
    with pytest.raises(InputError, match="must be a scikit-learn classifier"):
        contest.with_learner("Nonsense", object())


def test_a_lack_of_memory_stops_the_run_and_leaves_no_trace(tmp_path, monkeypatch):
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    with mock.patch.object(DecisionTreeClassifier, "fit", side_effect=MemoryError), pytest.raises(MemoryError):
        study(models="DT").performance()
    assert study(models="DT").performance()["failed"].max() == 0


def test_choosing_prepares_the_baselines_too(tmp_path, monkeypatch):
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    assert study(models="DT").comparison.chosen()["model"].tolist() == ["DT"]
    fits = counted(monkeypatch, units, "Workbench")
    study(models="DT").performance()
    assert [split.inner for _, split in fits] == [None, None]


def test_a_thin_phase_is_explained_while_the_others_run():
    small = simulate(n_projects=400).table
    assert set(study(small, phases="I,III", models="DT").performance()["phase"]) == {"I"}
    with pytest.raises(UnsupportedError, match="Phase III is too small"):
        study(small, phases="III").performance()


def test_validation_by_period_learns_only_from_earlier_outcomes():
    robustness = study(models="DT").robustness
    periods = robustness.over_time()
    assert periods["period"].tolist() == ["2015", "2016", "2017", "2018", "2019"]
    years = TABLE.decided("I")["outcome_date"].dt.year.value_counts()
    assert periods["n"].tolist() == years[[2015, 2016, 2017, 2018, 2019]].tolist()
    split = replace(robustness.comparison.splits(1)[0], period=(pd.Timestamp("2016-12-31"), pd.Timestamp("2017-12-31")))
    history = draw(TABLE, split).history
    assert history.loc[schema.is_decided(history), "outcome_date"].max().year == 2016


def test_areas_need_the_papers_minimum_count():
    areas = study(models="DT").robustness.by_area()
    assert areas["n"].min() > 40
    assert 0 < len(areas) < TABLE.rows["therapeutic_area"].nunique()


def test_the_gap_to_the_best_is_paired_over_splits_and_averaged_over_phases():
    results = study(phases="I,II", repeats=4, models="DT,PROBIT").comparison.models
    best, other = results.standings().itertuples()
    aucs = results.scores.pivot_table("auc", "repeat", "model")
    gaps = aucs[other.model] - aucs[best.model]
    margin = 3.182446 * gaps.std() * (1 / 4 + 0.3 / 0.7) ** 0.5  # Nadeau and Bengio's, with Student's t for 3 degrees
    assert other.gap < 0
    assert (other.gap_low, other.gap, other.gap_high) == pytest.approx(
        [gaps.mean() + side * margin for side in (-1, 0, 1)], abs=1e-6
    )


def test_discrs_statsmodels_fit_is_the_model_that_was_validated():
    comparison = study().comparison
    fit, bench = comparison.discr_fits()["I"], Workbench(TABLE, comparison.splits(1)[0])
    ours = bench.fit(Recipe(DISCR)).predict_proba(bench.matrices(Recipe(DISCR))[0])[:, 1]
    np.testing.assert_allclose(fit.predict(), ours, atol=1e-4)
    assert comparison.discr_coefficients()["coefficient"].tolist() == fit.params.tolist()
