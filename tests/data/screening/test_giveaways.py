import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.simulator import simulate
from analysis.features.design import source_column
from analysis.validation.workbench import Workbench

TABLE = simulate(n_projects=3000, giveaways=True).table
PLANTED = {"launch_year", "reason_for_stopping", "brand_name"}


def used(**settings):
    study = Study(TABLE, phases="III", **settings)
    return set(map(source_column, Workbench(study.table, study.comparison.splits(1)[0]).frames[0]))


def test_the_planted_columns_are_found_and_no_others():
    assert set(Study(TABLE).table.withheld) == PLANTED


def test_they_reach_no_model_unless_the_user_overrules():
    assert used().isdisjoint(PLANTED)
    overruled = used(keep_columns="launch_year", drop_columns="company, route")
    assert overruled == used() - {"company", "route"} | {"launch_year"}


@pytest.mark.parametrize("with_ongoing", [True, False])
def test_a_restated_outcome_goes_and_a_strong_honest_feature_stays(with_ongoing):
    rng, rows = np.random.default_rng(0), TABLE.rows.drop(columns=list(PLANTED))
    passes = np.where(rows["status"] == "ongoing", rng.random(len(rows)) < 0.5, rows["status"] == "succeeded")
    rows = rows.assign(
        honest=1.6 * passes + rng.normal(size=len(rows)),  # an AUC of 0.87
        score=passes + 0.1 * rng.normal(size=len(rows)),
    )
    rows = rows if with_ongoing else rows[rows["status"] != "ongoing"]
    assert list(Study(TABLE.with_rows(rows)).table.withheld) == ["score"]


def test_a_reason_for_stopping_is_found_without_any_running_project():
    rng = np.random.default_rng(0)
    orphan = rng.random(500) < 0.3
    failed = rng.random(500) > np.where(orphan, 0.75, 0.3)
    stopped = rng.random(500) < np.where(failed, 0.4, 0.02)  # most failures run to their end
    benchmark = pd.DataFrame(
        {
            "indication": "Gout",
            "phase": "II",
            "status": np.where(failed, "failed", "succeeded"),
            "state": np.where(stopped, "terminated", "completed"),
            "why": np.where(stopped, [f"reason {n}" for n in range(500)], None),
            "orphan": orphan,
        }
    )
    assert set(Study(benchmark).table.withheld) == {"state", "why"}
