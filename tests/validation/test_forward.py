import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from analysis.validation.forward import ForwardTest


@pytest.fixture(scope="module")
def test():
    """Two cohorts of very different rates. The base rate knows which is which, and `phasebook` knows more."""
    rng, late = np.random.default_rng(0), np.arange(800) >= 400
    base = np.where(late, 0.2, 0.7)
    p = base + rng.uniform(-0.2, 0.2, 800)
    rows = pd.DataFrame({"phase": "I", "cutoff": pd.to_datetime(np.where(late, "2018", "2016")), "fate": "failed"})
    rows = rows.assign(project_id=(np.arange(800) % 400).astype(str), passed=(rng.random(800) < p).astype(float))
    rows = rows.assign(**{"phasebook": p, "paper": np.nan, "HIST": rng.random(800), "base rate": base})
    return ForwardTest(pd.Timestamp("2021"), rows, pd.DataFrame(), "", None, 0)


def test_pooled_scores_agree_with_scikit_learn_and_rank_within_a_cohort(test):
    rows, scores = test.predictions, test.scores.set_index("method")
    cohorts = [part for _, part in rows.groupby("cutoff")]
    pairs = [part["passed"].sum() * (1 - part["passed"]).sum() for part in cohorts]
    aucs = [roc_auc_score(part["passed"], part["phasebook"]) for part in cohorts]
    ours, base = (brier_score_loss(rows["passed"], rows[name]) for name in ("phasebook", "base rate"))
    assert scores.loc["phasebook", ["auc", "skill"]].tolist() == pytest.approx(
        [np.average(aucs, weights=pairs), 1 - ours / base]
    )
    assert scores.loc["base rate", ["auc", "skill_low", "skill_high"]].tolist() == [0.5, 0, 0]
    assert scores.loc["phasebook", "skill_low"] > 0 > scores.loc["HIST", "skill_high"]
    assert test.by_cutoff.query("method == 'phasebook'")["auc"].tolist() == pytest.approx(aucs)
    assert test.notes == ("paper: Phase I had too few outcomes to learn from.",)


def test_a_project_that_recurs_in_many_cohorts_does_not_narrow_the_interval(test):
    once = test.where("cutoff < '2017'")
    rows = pd.concat(once.predictions.assign(cutoff=pd.Timestamp(year)) for year in ("2014", "2015", "2016"))
    thrice = ForwardTest(test.end, rows.reset_index(drop=True), pd.DataFrame(), "", None, 0)
    bounds = ["auc_low", "auc_high", "skill_low", "skill_high"]
    pd.testing.assert_frame_equal(thrice.scores[bounds], once.scores[bounds])
