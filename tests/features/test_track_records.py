import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.data.simulator import simulate
from analysis.features.landscape import Landscape
from analysis.features.track_records import TrackRecords
from analysis.models.baselines import HistoricalRate

COLUMNS = ["indication", "therapeutic_area", "mechanism", "phase", "status"]
DECIDED = simulate(n_projects=600).table.decided("I")


def rows(*lines, prefix="p"):
    frame = pd.DataFrame([line.split(",") for line in lines], columns=COLUMNS)
    return frame.assign(project_id=[f"{prefix}{number}" for number in range(len(frame))])


HISTORY = rows(
    *["Gout,Joints,A,II,succeeded"] * 3,
    "Gout,Joints,A,II,failed",
    *["Arthritis,Joints,B,II,failed"] * 2,
    *["Acne,Skin,B,II,failed"] * 4,
    "Gout,Joints,A,II,ongoing",
    "Acne,Skin,A,III,succeeded",
)


def test_a_worked_example():
    new = rows("Gout,Joints,A; B,II,ongoing", "New,Joints,C,II,ongoing", "Acne,Skin,A,II,ongoing")
    found = TrackRecords(strength=5).fit(HISTORY).transform(new)
    area = (3 + 5 * 0.3) / (6 + 5)
    assert found["indication:rate"][:2].tolist() == pytest.approx([(3 + 5 * area) / (4 + 5), area])
    assert found["mechanism:rate"][:2].tolist() == pytest.approx([(1.5 + 5 * 0.3) / (5 + 5), 0.3])
    assert found["indication:count"].tolist() == [4, 0, 4]
    assert found["mechanism:elsewhere"].tolist() == [1, 0, 0]  # its own indication is not elsewhere


def test_hist_falls_back_from_indication_to_area_to_phase():
    new = rows("Gout,Joints,A,II,ongoing", "New,Joints,A,II,ongoing", "New,Eyes,A,II,ongoing")
    hist = HistoricalRate().fit(HISTORY)
    assert hist.predict_proba(new)[:, 1].tolist() == [0.75, 0.5, 0.3]
    assert hist.predict(new).tolist() == [1, 0, 0]


@given(st.integers(0, len(DECIDED) - 1))
def test_a_training_rows_record_does_not_depend_on_its_own_label(position):
    flipped = DECIDED.copy()
    flipped.iloc[position, flipped.columns.get_loc("status")] = {"failed": "succeeded"}.get(
        DECIDED["status"].iloc[position], "failed"
    )
    before, after = (TrackRecords().fit_transform(history) for history in (DECIDED, flipped))
    pd.testing.assert_series_equal(before.iloc[position], after.iloc[position])
    assert not before.equals(after)


def test_the_landscape_counts_neighbours_and_never_the_project_itself():
    landscape = Landscape().fit(HISTORY)
    own, new = (
        np.expm1(landscape.transform(r).iloc[0])
        for r in (HISTORY.iloc[[10]], rows("Gout,Joints,A,II,ongoing", prefix="n"))
    )
    assert own[["mechanism:projects", "mechanism:rivals", "mechanism:area_projects"]].tolist() == pytest.approx(
        [5, 0, 4]
    )
    assert new[["mechanism:projects", "mechanism:rivals"]].tolist() == pytest.approx([6, 1])


DRUGS = HISTORY.assign(molecule=list("abcdefghijka"))
PAIRS = HISTORY.iloc[[4, 6, 10, 11]]


@pytest.mark.parametrize("table", [DRUGS, PAIRS], ids=["by drug", "by target"])
def test_a_project_has_the_same_landscape_under_a_lists_own_id(table):
    landscape = Landscape().fit(table)
    listed = table.assign(project_id="mine " + table["project_id"])
    pd.testing.assert_frame_equal(landscape.transform(listed), landscape.transform(table))


@pytest.mark.parametrize("molecule", ["new", None])
def test_another_drug_for_the_same_target_and_disease_is_a_rival(molecule):
    listed = DRUGS.iloc[[10]].assign(project_id="mine", molecule=pd.array([molecule], "str"))
    assert np.expm1(Landscape().fit(DRUGS).transform(listed)["mechanism:rivals"].item()) == pytest.approx(1)
