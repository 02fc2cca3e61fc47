import numpy as np
import pytest

from analysis.data.simulator import simulate
from analysis.features.design import Design, source_column
from analysis.features.giveaways import find_giveaways

ROWS = simulate(n_projects=3000, giveaways=True).table.rows
PLANTED = {"launch_year", "reason_for_stopping", "brand_name"}


def used(**options):
    return set(map(source_column, Design(**options).fit_transform(ROWS)))


def test_the_planted_columns_are_found_and_no_others():
    assert set(find_giveaways(ROWS)["column"]) == PLANTED


def test_they_reach_no_model_unless_the_user_overrules():
    assert used().isdisjoint(PLANTED)
    assert used(keep=("launch_year",), drop=("company", "route")) == used() - {"company", "route"} | {"launch_year"}


@pytest.mark.parametrize("with_ongoing", [True, False])
def test_a_restated_outcome_goes_and_a_strong_honest_feature_stays(with_ongoing):
    rng = np.random.default_rng(0)
    passes = np.where(ROWS["status"] == "ongoing", rng.random(len(ROWS)) < 0.5, ROWS["status"] == "succeeded")
    rows = ROWS.drop(columns=list(PLANTED)).assign(
        honest=1.6 * passes + rng.normal(size=len(ROWS)),  # an AUC of 0.87
        score=passes + 0.1 * rng.normal(size=len(ROWS)),
    )
    rows = rows if with_ongoing else rows[rows["status"] != "ongoing"]
    assert find_giveaways(rows)["column"].tolist() == ["score"]
