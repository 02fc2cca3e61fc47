import numpy as np
import pytest

from analysis.data.literature import STUDIES, literature_rates
from analysis.errors import InputError
from analysis.forecast.costs import cost_effects, stages
from analysis.settings import Settings


def effects(rates, ends_at="filing", **settings):
    return cost_effects(Settings(**settings), {"ours": rates}, ends_at).set_index(["rates", "measure"])


def test_pauls_published_figures_are_reproduced():
    model = stages(Settings())
    assert model["out_of_pocket"].sum() == pytest.approx(873, abs=0.5)
    assert model["capitalised"].sum() == pytest.approx(1778, abs=0.5)


def test_every_input_is_a_setting():
    sure = dict.fromkeys(Settings().stage_success, 1)
    settings = Settings(stage_success=sure, review_success=0.5, stage_cost={"III": 100}, cost_of_capital=0)
    assert stages(settings)["capitalised"].sum() == pytest.approx(2 * (1 + 2.5 + 10 + 5 + 15 + 40 + 100 + 40))
    slower = stages(Settings(stage_years={"review": 2.5}))["capitalised"] / stages(Settings())["capitalised"]
    assert slower.tolist() == pytest.approx([1.11] * 7 + [1.11**0.5])


@pytest.mark.parametrize("bad", [{"stage_cost": {"IV": 1}}, {"stage_success": {"I": 54}}, {"review_success": 0}])
def test_bad_inputs_are_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Settings.parse(bad)


def test_approvals_change_by_the_ratio_of_completion_rates():
    rates = literature_rates("filing")["mean"][["I", "II", "III"]].to_dict()
    found = effects(rates | {"II": rates["II"] * np.array([1.0, 1.2])}).loc["ours"]
    assert found.loc["approvals", "change"] == pytest.approx(0.1)
    assert 0 < found.loc["approvals", "change_low"] < 0.1 < found.loc["approvals", "change_high"] < 0.2
    assert found.loc["capitalised", "change"] < 0


@pytest.mark.parametrize(("ends_at", "approvals"), [("filing", 12.5 * 0.91), ("approval", 12.5)])
def test_review_counts_once(ends_at, approvals):
    found = effects({"I": 0.5, "II": 0.5, "III": 0.5}, ends_at)
    assert found.loc[("ours", "approvals"), "mean"] == pytest.approx(approvals)


def test_the_literature_is_averaged_within_one_end_point():
    to_filing = np.average([0.601, 0.581, 0.578], weights=[5820, 9985, 12728])
    assert literature_rates("filing").loc["III", "mean"] == pytest.approx(to_filing)
    without_wong = np.average([0.450, 0.324, 0.307, 0.289], weights=[1316, 5820, 9985, 12728])
    assert literature_rates("filing").loc["II"].tolist() == pytest.approx([without_wong, 0.289, 0.450])
    overall = STUDIES[["I", "II", "III_to_approval"]].prod(axis=1)[[1, 2, 4]]
    assert overall.tolist() == pytest.approx([0.104, 0.096, 0.079], abs=0.001)  # as those studies publish them
