from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.data.cohorts import YEAR
from analysis.data.holdings import Holdings
from analysis.data.schema import PHASES, phase_number
from analysis.data.table import ProjectTable, Source
from analysis.errors import InputError, UnsupportedError
from analysis.forecast import path as paths
from analysis.forecast.path import LaunchPath
from analysis.forecast.scorer import N_DRAWS, Rate
from analysis.settings import Settings

TODAY = pd.Timestamp("2030-01-01")
LENGTHS = {"I": 1.0, "II": 2.0, "III": 3.0}


class Fixed:
    """A model whose answers are known: each of `worlds` is one state, with a chance for each phase."""

    def __init__(self, worlds, ends_at, settings):
        self.draws = dict(zip(PHASES, np.resize(worlds, (N_DRAWS, 3)).T, strict=True))
        rows = pd.DataFrame({"project_id": ["old"], "phase": "I", "status": "failed"})
        self.table = ProjectTable(rows, Source("fixed", ends_at), known_at=TODAY - 5 * YEAR)
        self.experiment = SimpleNamespace(settings=Settings(valuation_date=TODAY.date(), **settings))

    def chances(self, rows, phase):
        return np.where(phase_number(rows["phase"]) <= PHASES.index(phase) + 1, self.draws[phase][:, None], 1)

    def years_left(self, rows, phase):
        age = ((self.table.known_at - rows["phase_start"]) / YEAR).where(rows["phase"] == phase).fillna(0)
        left = np.where(phase_number(rows["phase"]) <= PHASES.index(phase) + 1, LENGTHS[phase] - age, 0)
        return np.tile(left, (N_DRAWS, 1))

    def base_rate(self, phase):
        return Rate(np.full(N_DRAWS, 0.2), 100)

    def entering_rate(self, phase):
        return Rate(np.full(N_DRAWS, 0.25), 100)

    def is_ranked(self, phase):
        return phase != "I"


def path_of(phases, worlds=(0.6, 0.4, 0.5), start=pd.NaT, ends_at="filing", settings=None, **inputs):
    ids = [f"A{i}" for i in range(len(phases))]
    rows = pd.DataFrame(
        {"project_id": ids, "phase": phases, "phase_start": pd.Series(start, range(len(ids)), "M8[us]")}
    )
    holdings = Holdings(rows, pd.DataFrame(inputs, rows.index), rows)
    return LaunchPath(holdings, Fixed(worlds, ends_at, settings or {}), is_list=True)


def altered(path, **changes):
    return LaunchPath(replace(path.holdings, **changes), path.scorer, path.is_list)


def test_each_remaining_stage_has_a_chance_a_length_and_a_cost():
    path = path_of(["I", "III", "filed"], start=TODAY)
    np.testing.assert_allclose(path.chance, [[0.6, 0.4, 0.5, 0.91], [1, 1, 0.5, 0.91], [1, 1, 1, 0.91]], rtol=1e-6)
    np.testing.assert_allclose(path.years, [[1, 2, 3, 1.5], [0, 0, 3, 1.5], [0, 0, 0, 1.5]], atol=0.01)
    np.testing.assert_allclose(path.cost, [[15, 40, 150, 40], [0, 0, 150, 40], [0, 0, 0, 40]])
    assert path.launch_year.tolist() == [2037, 2034, 2031]
    assert path.ranked.tolist() == [False, True, False]


def test_review_counts_once_where_phase_three_ends_at_approval():
    path = path_of(["III", "filed", "III"], ends_at="approval", start=TODAY, override_review=[np.nan, np.nan, 0.91])
    assert path.chance.prod(axis=1) == pytest.approx([0.5, 0.91, 0.5])
    assert path.years.sum(axis=1) == pytest.approx([3, 1.5, 3], abs=0.01)


def test_a_stage_is_likelier_to_be_passed_by_those_who_reach_it():
    path = path_of(["II"], worlds=[[1, 0.2, 0.2], [1, 0.8, 0.8]])
    assert path.chance[0, 1:3] == pytest.approx([0.5, (0.04 + 0.64) / 2 / 0.5])


@given(st.lists(st.none() | st.floats(0, 1), min_size=4, max_size=4))
def test_overrides_drive_the_futures_and_leave_the_other_stages_alone(overrides):
    names = ["override_phase1", "override_phase2", "override_phase3", "override_review"]
    worlds = [[0.3, 0.2, 0.3], [0.7, 0.6, 0.7]]
    path = path_of(["I"], worlds, **{name: [x] for name, x in zip(names, overrides, strict=True) if x is not None})
    model = path_of(["I"], worlds).chance[0]
    expected = [ours if theirs is None else theirs for ours, theirs in zip(model, overrides, strict=True)]
    assert path.model_chance[0] == pytest.approx(model)
    assert path.chance[0] == pytest.approx(expected)
    assert path.chance_draws.prod(axis=-1).mean() == pytest.approx(np.prod(expected), abs=1e-5)
    assert path.futures().launched.mean() == pytest.approx(np.prod(expected), abs=0.015)


def test_a_name_with_no_match_gets_the_base_rates_and_no_rank():
    path = altered(path_of(["II", "II"]), unmatched_at=(1,))
    np.testing.assert_allclose(path.chance[:, 1:3], [[0.4, 0.5], [0.2, 0.25]], rtol=1e-6)
    assert path.ranked.tolist() == [True, False]


def test_a_readout_date_and_own_lengths_set_the_timing():
    readouts = pd.to_datetime(["2030-07-02", "2029-01-01", None])
    path = path_of(["II"] * 3, readout_date=readouts, phase2_years=[9, 9, 0.25], phase3_years=[1, np.nan, np.nan])
    np.testing.assert_allclose(path.years, [[0, 0.5, 1, 1.5], [0, 0, 3, 1.5], [0, 0.25, 3, 1.5]], atol=0.01)
    np.testing.assert_allclose(path.year_draws.mean(axis=0), path.years, atol=1e-4)


def test_time_and_money_already_spent_do_not_count():
    path = path_of(["II", "II"], start=TODAY - 1.5 * YEAR, cost=[np.nan, 33], phase3_cost=[90, np.nan])
    assert path.years[:, 1] == pytest.approx(0.5, abs=0.01)
    np.testing.assert_allclose(path.cost, [[0, 10, 90, 40], [0, 33, 150, 40]], atol=0.1)


def test_the_setting_names_the_column_of_costs_and_a_misspelling_is_refused():
    inputs = {"phase2_cost": 2.0, "phase3_cost": 3.0, "spend": 9.0}
    assert path_of(["II"], settings={"cost_column": "spend"}, **inputs).cost.tolist() == [[0, 9, 3, 40]]
    with pytest.raises(InputError, match="Did you mean 'spend'"):
        _ = path_of(["II"], settings={"cost_column": "spent"}, **inputs).cost


def test_a_table_lends_its_median_cost_to_any_part_of_it_and_a_list_does_not():
    listed = path_of(["II"] * 4, cost=[10, 20, 90, np.nan])
    assert listed.cost[3, 1] == 40
    assert LaunchPath(listed.holdings, listed.scorer, is_list=False).take([3]).cost[0, 1] == 20


def test_dollars_are_never_mixed_with_other_money():
    with pytest.raises(UnsupportedError, match=r"€M.*\{review: …\}"):
        _ = altered(path_of(["III"], cost=[80.0]), unit="€M").cost
    given = path_of(["III"], cost=[80.0], settings={"stage_cost": {"review": 5}})
    assert altered(given, unit="€M").cost.tolist() == [[0, 0, 80, 5]]


def test_independent_projects_give_binomial_percentiles_in_the_right_year():
    found = path_of(["II"] * 50, (1, 0.6, 0.5), TODAY - 1.2 * YEAR, settings={"review_success": 1}).launches_by_year()
    assert found["year"].tolist() == list(range(2030, 2036))  # 0.8 + 3 + 1.5 years to go
    assert found["mean"].tolist() == pytest.approx([0, 0, 0, 0, 0, 15], abs=0.05)
    assert found.iloc[-1][["p10", "p50", "p90"]].tolist() == stats.binom.ppf([0.1, 0.5, 0.9], 50, 0.3).tolist()


def test_what_projects_share_widens_the_range():
    last = path_of(["III"] * 50, worlds=[[1, 1, 0.1], [1, 1, 0.6]]).launches_by_year().iloc[-1]
    assert last["total_p10"] < 6
    assert last["total_p90"] > 26


@pytest.mark.parametrize("start", [pd.NaT, TODAY - 9 * YEAR])
def test_an_undated_or_overdue_review_ends_within_its_usual_length(start):
    found = path_of(["filed"] * 30, start=start, settings={"review_success": 1}).launches_by_year()
    assert found["mean"].tolist() == pytest.approx([20, 10], abs=0.1)


def test_no_chance_gives_no_launch():
    assert path_of(["I"], override_phase2=[0.0]).launches_by_year()["total_p90"].tolist() == [0]


def test_a_project_meets_the_same_futures_alone_and_in_blocks(monkeypatch):
    path = path_of(["I", "II", "III", "filed"] * 3, worlds=[[0.3, 0.2, 0.3], [0.7, 0.6, 0.7]])
    np.testing.assert_array_equal(path.take([7, 2]).futures().ending, path.futures().ending[:, [7, 2]])
    summary, launches = path.summary, path.launches_by_year()
    monkeypatch.setattr(paths, "BLOCK", 5)
    pd.testing.assert_frame_equal(altered(path).summary, summary)
    pd.testing.assert_frame_equal(altered(path).launches_by_year(), launches)
