import pandas as pd

from analysis.data.holdings import Holdings
from analysis.data.labels import phase_rows
from analysis.data.table import ProjectTable

PROJECTS = pd.DataFrame(
    {
        "project_id": ["early", "filed", "late", "stopped"],
        "phase": ["I", "filed", "III", "II"],
        "status": ["ongoing", "ongoing", "ongoing", "failed"],
        "outcome_date": pd.to_datetime([None, "2020-05-01", None, "2019-01-01"]),
        "phase2_cost": [30.0, 31.0, 32.0, 33.0],
        "peak_sales": [100.0, 200.0, 300.0, 400.0],
    }
)
HOLDINGS = Holdings.of(ProjectTable(phase_rows(PROJECTS, "filing")))


def test_running_and_filed_projects_are_held():
    assert HOLDINGS.rows["phase"].tolist() == ["I", "filed", "III"]
    assert HOLDINGS.rows.loc[1, "phase_start"] == pd.Timestamp("2020-05-01")


def test_a_cost_is_a_plan_before_its_phase_and_a_feature_after_it():
    assert HOLDINGS.inputs["phase2_cost"].fillna(0).tolist() == [30, 0, 0]
    assert HOLDINGS.rows["phase2_cost"].fillna(0).tolist() == [0, 31, 32]
    assert "peak_sales" not in HOLDINGS.rows


def test_a_part_is_numbered_afresh():
    part = HOLDINGS.take([2, 0])
    assert part.rows["project_id"].to_dict() == {0: "late", 1: "early"}
    assert part.inputs["peak_sales"].to_dict() == {0: 300, 1: 100}
