import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as stock

from analysis.auc import auc, delong
from analysis.validation import clustered, metrics
from tests.recorded import PROC_LOW_AUC_HIGH, roc_problem

SAMPLES = st.lists(st.tuples(st.booleans(), st.integers(1, 9)), max_size=40).map(
    lambda pairs: (np.array([True, False, *(y for y, _ in pairs)]), np.array([8, 3, *(p for _, p in pairs)]) / 10)
)


def test_delong_agrees_with_proc():
    low, high = delong(*roc_problem())
    assert [low, auc(*roc_problem()), high] == pytest.approx(PROC_LOW_AUC_HIGH, abs=1e-9)


@given(SAMPLES)
def test_every_measure_agrees_with_scikit_learn(sample):
    y, p = sample
    sens, spec = stock.recall_score(y, p > 0.5), stock.recall_score(~y, p <= 0.5)
    expected = {
        "auc": stock.roc_auc_score(y, p),
        "bacc": stock.balanced_accuracy_score(y, p > 0.5),
        "gmean": np.sqrt(sens * spec),
        "sens": sens,
        "spec": spec,
        "ppv": stock.precision_score(y, p > 0.5),
        "npv": stock.precision_score(~y, p <= 0.5),
        "f1": stock.f1_score(y, p > 0.5),
        "brier": stock.brier_score_loss(y, p),
        "log_loss": stock.log_loss(y, p),
    }
    found = metrics.measures(y, p, 0.5)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@given(SAMPLES)
def test_no_cutoff_beats_the_best(sample):
    y, p = sample
    best = max(stock.balanced_accuracy_score(y, p > value) for value in np.unique(p)[:-1])
    assert stock.balanced_accuracy_score(y, p > metrics.best_cutoff(y, p)) == pytest.approx(best)


def test_an_undefined_measure_is_nan():
    found = metrics.measures([1, 1], [0.2, 0.3], 0.5)
    assert {name for name, value in found.items() if not np.isnan(value)} == {"sens", "npv", "f1", "brier", "log_loss"}


def test_nadeau_and_bengios_interval_by_hand():
    margin = 3.182446 * np.sqrt(5 / 3 * (1 / 4 + 3 / 7))
    assert metrics.resampled_interval([1, 2, 3, 4], 0.3) == pytest.approx((2.5 - margin, 2.5 + margin))


def test_copies_within_a_cluster_do_not_narrow_its_interval():
    y, score = (np.repeat(values, 4) for values in roc_problem())
    resampled = clustered.resample(pd.DataFrame({"m": score}), pd.Series(y), pd.Series(np.arange(600) // 4), seed=0)
    found = clustered.with_bounds(resampled["auc"], "auc").loc["m", ["auc_low", "auc", "auc_high"]]
    assert found.tolist() == pytest.approx(PROC_LOW_AUC_HIGH, abs=0.012)
