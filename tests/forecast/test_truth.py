"""The path to launch against the simulator's truth. Each tolerance is in standard errors of the truth's own luck."""

import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.simulator import simulate

pytestmark = pytest.mark.usefixtures("short_chains")
SIMULATION = simulate()
TRUTH = SIMULATION.truth
FILINGS = TRUTH.query("phase == 'III' and passed").set_index("project_id")["outcome_date"]


@pytest.fixture(scope="module")
def study(short_chains):
    """With a review that is sure and instant, a launch is the end of phase III, which the truth knows."""
    return Study(SIMULATION.table, jobs=1, review_success=1, stage_years={"review": 1e-6})


@pytest.mark.parametrize("phase", ["I", "II", "III"])
def test_the_chance_of_approval_is_the_share_that_gets_there(study, phase):
    forecast = study.forecast().query("phase == @phase")
    launched, chance = forecast["project_id"].isin(FILINGS.index), forecast["p_approval"]
    assert chance.mean() == pytest.approx(launched.mean(), abs=0.02 + 2 * launched.sem())
    likelier = chance > chance.median()
    assert launched[likelier].mean() > launched[~likelier].mean()


def test_launches_come_in_the_years_forecast(study):
    running = study.pipeline.rows["phase"] != "filed"
    found = study.pipeline.path.take(running).launches_by_year().set_index("year")
    years = FILINGS[FILINGS.index.isin(study.pipeline.rows.loc[running, "project_id"])].dt.year
    for year in years.min() + np.array([1, 3, 5, 10]):
        assert found.loc[year, "total_mean"] == pytest.approx((years <= year).sum(), rel=0.15)
    assert found["total_p10"].iloc[-1] < len(years) < found["total_p90"].iloc[-1]


def test_the_cost_model_gets_the_rates_of_projects_that_enter_a_phase(study):
    true = TRUTH.groupby("phase")["passed"].mean()
    effects = study.pipeline.cost_effects().query("rates == 'phasebook'").set_index("measure")
    assert effects.loc["approvals", "mean"] == pytest.approx(100 * true.prod(), rel=0.1)
    assert effects.loc["approvals", "low"] < 100 * true.prod() < effects.loc["approvals", "high"]

    # Paul et al.'s stages before the clinic, then the three phases at the true rates, and the review.
    success = np.array([0.8, 0.75, 0.85, 0.69, *true, 1])
    needed = [1 / success[stage:].prod() for stage in range(len(success))]
    assert effects.loc["out_of_pocket", "mean"] == pytest.approx(
        np.dot(needed, [1, 2.5, 10, 5, 15, 40, 150, 40]), rel=0.1
    )

    rates = study.pipeline.rates().set_index("phase")
    assert rates.loc["Overall", "rate"] == pytest.approx(true.prod(), rel=0.1)
    assert abs(rates["entering"][:3].prod() - true.prod()) < abs(rates["rate"][:3].prod() - true.prod())


def test_filed_projects_are_forecast_at_the_review_rate():
    study = Study(SIMULATION.table, jobs=1, phases="III")
    filed = study.forecast().query("phase == 'filed'")
    assert len(filed) == len(SIMULATION.projects.query("phase == 'filed' and status == 'ongoing'")) > 100
    assert set(filed["p_approval"]) == set(filed["p_review"]) == {0.91}
    launches = study.pipeline.path.take(filed.index).launches_by_year().set_index("year")
    assert launches.loc[2020, "p10"] > 0
    assert launches.loc[2021, "total_mean"] == pytest.approx(0.91 * len(filed), rel=0.01)
    listed = study.forecast(pd.DataFrame({"indication": ["Asthma"], "phase": ["Filed"]}))
    assert listed[["phase", "p_approval"]].to_numpy().tolist() == [["filed", 0.91]]
