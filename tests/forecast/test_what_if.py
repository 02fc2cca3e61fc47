"""What-ifs on a stand-in for the model, whose answers are known."""

from types import SimpleNamespace

import numpy as np
import pytest

from analysis import Study
from analysis.data.simulator import simulate
from analysis.errors import InputError, UnsupportedError
from analysis.forecast.what_if import ALREADY, BLANK, UNSEEN, what_if


def chances(rows):
    """Orphan status, a biomarker and patent years move the chance. Nothing else does."""
    flags = rows[["biomarker", "orphan"]].fillna(False).to_numpy(float) @ [0.1, 0.2]
    return np.tile(0.2 + flags + rows["patent_years"].fillna(10).to_numpy() / 1000, (20, 1))


@pytest.fixture
def pipeline():
    pipeline = Study(simulate(n_projects=300).table).pipeline
    pipeline.scorer = SimpleNamespace(chances=chances, is_ranked=lambda phase: phase != "III")
    return pipeline


def running(pipeline, phase="II"):
    rows = pipeline.table.ongoing().query("phase == @phase and biomarker == False and orphan == False")
    return rows.head(3)


def test_a_column_that_the_forecast_cannot_see_is_not_judged_and_joins_no_combination(pipeline):
    found = what_if(pipeline, running(pipeline), {"in_licensed": [True, False], "peak_sales": 900, "biomarker": True})
    assert found["points"].iloc[0] == pytest.approx(10)
    assert found["changes"].tolist() == [1] * 4
    assert found.set_index("change").loc["Expected peak sales: 900", "note"] == UNSEEN
    assert found.loc[found["note"] == UNSEEN, ["p_success", "points", "low", "high"]].isna().all(axis=None)
    assert what_if(pipeline, running(pipeline), {"biomarker": False})["note"].item() == ALREADY


def test_a_value_outside_the_training_range_is_flagged(pipeline):
    found = what_if(pipeline, running(pipeline), {"patent_years": [9, 400], "orphan": True}).set_index("change")
    assert found["note"].str.contains("outside the training range").tolist() == found.index.str.contains("400").tolist()
    assert len(found) == 5


def test_a_change_from_a_blank_is_flagged(pipeline):
    rows = running(pipeline)
    blank = rows.assign(biomarker=None).astype(rows.dtypes)
    assert [what_if(pipeline, given, {})["note"].item() for given in (rows, blank)] == ["", BLANK]


def test_only_a_sponsors_choice_is_tried_unasked(pipeline):
    assert what_if(pipeline, running(pipeline), {})["change"].tolist() == ["Biomarker selection: yes"]


def test_nothing_is_judged_where_the_model_offers_no_ranking(pipeline):
    with pytest.raises(UnsupportedError, match="base rate"):
        what_if(pipeline, running(pipeline, "III"), {"biomarker": True})
    with pytest.raises(InputError, match="Did you mean 'orphan'"):
        what_if(pipeline, running(pipeline), {"orfan": True})
