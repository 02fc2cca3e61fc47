"""The default forecast against generated truth that does not share its assumptions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.data.history import as_of
from analysis.data.schema import PHASES
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.forecast.rates import plain_rate
from analysis.forecast.scorer import Scorer
from analysis.forecast.workings import Workings
from analysis.models.pooled import QUICK
from analysis.models.survivors import one_sided
from analysis.settings import Settings
from tests.industries import generate

INDUSTRY = generate("lingering", 0)
ROWS = INDUSTRY.table.ongoing()
TRUTH = ROWS[["project_id", "phase"]].merge(INDUSTRY.truth)["p_true"].to_numpy()


def scorer_of(table):
    return Scorer(Experiment(table, Settings(jobs=1)))


def undated(table):
    return replace(table, rows=table.rows.drop(columns=["phase_start", "outcome_date"]), known_at=None)


@pytest.fixture(scope="module")
def scorer():
    return scorer_of(INDUSTRY.table)


def test_forecasts_track_the_truth_and_their_intervals_cover_it(scorer):
    draws = scorer.chances(ROWS)
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    base = ROWS["phase"].map(lambda phase: scorer.base_rate(phase).mean)
    assert np.mean((draws.mean(axis=0) - TRUTH) ** 2) < 0.75 * np.mean((base - TRUTH) ** 2)
    assert 0.88 < np.mean((low < TRUTH) & (high > TRUTH)) < 0.98
    assert scorer.conditional_on is None
    for phase in PHASES:
        low, high = np.quantile(scorer.entering_rate(phase).draws, [0.025, 0.975])
        assert low < INDUSTRY.entering[phase] < high < low + 0.25


def test_without_the_correction_for_censoring_the_forecast_is_far_too_high(scorer):
    def bias(training):
        model = training.fit(QUICK)[0]
        inputs = model.inputs(training.now.rows, training.now.context).groupby(ROWS["phase"])
        return sum(model.mean(part, phase).sum() for phase, part in inputs) / len(ROWS) - TRUTH.mean()

    training = Workings(scorer).training
    assert abs(bias(training)) < 0.03
    training.lessons, training.durations = training.lessons.where(training.lessons.seen["passed"].notna()), {}
    assert bias(training) > 0.07


def test_related_projects_fail_together_even_in_a_group_that_has_no_past(scorer):
    names = {
        name: [f"new {name} {i}" for i in range(3)] for name in ("project_id", "molecule", "company", "indication")
    }
    rows = ROWS.query("phase == 'II'").head(3).assign(**names, mechanism=["Novel", "Novel", "Other"])
    together = np.corrcoef(scorer.chances(rows).T)[0]
    assert together[1] > together[2] + 0.05


def test_the_cheap_mean_is_the_mean_of_the_draws(scorer):
    rows = ROWS.query("phase == 'II'")
    np.testing.assert_allclose(scorer.mean_chance(scorer.inputs(rows), "II"), scorer.chances(rows).mean(0), atol=1e-5)


def test_the_chains_agree_on_projects(scorer):
    convergence = Workings(scorer).convergence().set_index("quantity")
    assert convergence.loc["score", "rhat_median"] < 1.05


@pytest.mark.parametrize("form", [replace, undated])
def test_on_pure_noise_every_project_gets_the_base_rate(form):
    table = form(generate("noise", 0, n=1500).table)
    scorer, rows = scorer_of(table), table.ongoing()
    base = rows["phase"].map(lambda phase: scorer.base_rate(phase).mean)
    np.testing.assert_allclose(scorer.chances(rows).mean(axis=0), base, atol=1e-5)
    assert not any(map(scorer.is_ranked, PHASES))
    with pytest.raises(UnsupportedError, match="no skill"):
        scorer.inputs(rows.head(1))


def test_without_dates_skill_is_found_by_grouped_validation_and_chances_are_conditional():
    scorer = scorer_of(undated(INDUSTRY.table))
    first = (ROWS["phase"] == "I").to_numpy()
    assert np.corrcoef(scorer.chances(ROWS[first]).mean(axis=0), TRUTH[first])[0, 1] > 0.4
    assert scorer.is_ranked("I")
    assert scorer.conditional_on == "the phase being decided"
    assert scorer.entering_rate("I") is None


def test_a_pipeline_of_survivors_gets_the_literatures_rates_and_is_told_why():
    rows = INDUSTRY.table.rows
    alive, stopped = (rows.loc[rows["status"] == status, "project_id"] for status in ("ongoing", "failed"))
    own = rows[rows["project_id"].isin([*alive[:38], *stopped[:2]])]
    scorer = scorer_of(INDUSTRY.table.with_rows(own))
    assert set(scorer.bases.values()) == {"literature"}
    assert 0.52 < scorer.chances(ROWS.query("phase == 'I'")).mean() < 0.71  # the lowest and highest published
    assert scorer.entering_rate("I") is None
    assert "--assets" in scorer.notes[-1]


def test_a_phase_without_failures_gets_the_literatures_rate_and_the_others_keep_their_own():
    table = undated(generate("lingering", 0, n=800).table)
    scorer = scorer_of(table.with_rows(table.rows.query("not (phase == 'I' and status == 'failed')")))
    assert [scorer.bases["I"], scorer.bases["II"]] == ["literature", "phasebook"]
    assert "0 failed" in scorer.notes[0]


def test_a_first_few_outcomes_that_are_alike_do_not_make_a_table_one_of_survivors():
    table = generate("lingering", 0, years=4, spread=0.5).table
    assert set(table.decided("III")["status"]) == {"succeeded"}
    assert not one_sided(table)
    assert set(one_sided(table.with_rows(table.rows.query("phase == 'III'")))) == {"III"}


def test_a_young_tables_plain_rate_allows_for_its_quick_failures():
    young = [generate("fail_fast", seed, years=4, spread=0.5) for seed in range(20)]
    held = []
    for industry in young:
        running = industry.table.ongoing().query("phase == 'III'")[["project_id", "phase"]].merge(industry.truth)
        low, high = np.quantile(plain_rate(industry.table, "III", True, 0).draws, [0.025, 0.975])
        held.append(low < running["p_true"].mean() < high)
    assert np.mean(held) >= 0.9


def test_an_earlier_export_may_have_other_columns():
    table = generate("lingering", 3, n=700).table
    first, second = (replace(undated(as_of(table, day)), known_at=pd.Timestamp(day)) for day in ("2015", "2018"))
    today = replace(undated(table), known_at=table.known_at, snapshots=(first, second))
    scorer = scorer_of(replace(today, rows=today.rows.drop(columns=["company", "potency"])))
    assert scorer.bases["I"] == "phasebook"
    assert np.isfinite(scorer.chances(scorer.table.ongoing())).all()
