from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.duration.survfunc import CumIncidenceRight

from analysis.data.cohorts import YEAR
from analysis.data.simulator import simulate
from analysis.forecast.approvals import Duration, approvals_by_year, durations, time_to_success
from analysis.settings import Settings

TODAY = pd.Timestamp("2020-01-01")
STAGES = {stage: Duration.fixed(years) for stage, years in {"I": 1.5, "II": 2.5, "III": 2.5, "review": 1}.items()}


def by_year(phase, p_approval, start=TODAY):
    rows = pd.DataFrame({"phase": phase, "phase_start": pd.Series(start, range(p_approval.shape[1]), "M8[us]")})
    return approvals_by_year(rows, p_approval, STAGES, TODAY, np.random.default_rng(0))


def test_independent_projects_give_binomial_percentiles_in_the_right_year():
    found = by_year("II", np.full((1, 50), 0.3), start=TODAY - 1.2 * YEAR)  # 1.3 + 2.5 + 1 years to go
    assert found["mean"].tolist() == pytest.approx([0, 0, 0, 0, 15], abs=0.2)
    assert found.iloc[-1][["p10", "p50", "p90"]].tolist() == stats.binom.ppf([0.1, 0.5, 0.9], 50, 0.3).tolist()


def test_what_projects_share_in_the_posterior_widens_the_range():
    last = by_year("III", np.array([[0.1], [0.5]]).repeat(50, axis=1)).iloc[-1]
    assert last["total_p10"] < 6
    assert last["total_p90"] > 24


@pytest.mark.parametrize("start", [pd.NaT, TODAY - 9 * YEAR])
def test_an_undated_or_overdue_phase_ends_within_its_usual_length(start):
    assert by_year("III", np.ones((1, 10)), start)["mean"].tolist() == pytest.approx([0, 4, 4, 2], abs=0.1)


def test_no_chance_gives_no_approvals():
    assert by_year("I", np.zeros((1, 3)))["total_p90"].tolist() == [0]


def test_time_to_success_agrees_with_statsmodels():
    rng = np.random.default_rng(0)
    years, event = rng.exponential(2, 200), rng.integers(0, 3, 200)
    ours = time_to_success(years, np.array(["ongoing", "succeeded", "failed"])[event])
    theirs = CumIncidenceRight(years, event)
    expected = theirs.cinc[0][np.searchsorted(theirs.times, ours.years)]
    np.testing.assert_allclose(ours.share, expected / expected[-1])


def test_true_probabilities_give_the_true_timetable():
    simulation = simulate()
    table = replace(simulation.table, source=replace(simulation.table.source, phase3_ends_at="approval"))
    rows = table.ongoing()
    filed = simulation.truth.query("phase == 'III' and passed and project_id in @rows.project_id")
    winners = rows[rows["project_id"].isin(filed["project_id"])]
    stages = durations(table, Settings())
    found = approvals_by_year(winners, np.ones((1, len(winners))), stages, table.known_at, np.random.default_rng(0))
    waits = (filed["outcome_date"] - table.known_at) / YEAR
    for year in (2, 4, 6):
        assert found["total_mean"][year - 1] == pytest.approx((waits <= year).sum(), rel=0.12)
