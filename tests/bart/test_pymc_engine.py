import gc
import pickle
from functools import partial

import numpy as np
import psutil
import pytest

from analysis import BartClassifier, Study
from analysis.auc import auc
from analysis.data.simulator import simulate
from analysis.models import learners

rng = np.random.default_rng(0)
X = rng.normal(size=(400, 3))
BLANK = rng.random(400) < 0.4
y = X[:, 0] + 2 * BLANK + 0.5 * rng.normal(size=400) > 0.8
X[BLANK, 1] = np.nan


def fit(seed, **options):
    options = {"n_trees": 10, "n_burn": 20, "n_draws": 20} | options
    return BartClassifier(engine="pymc", random_state=seed, **options).fit(X[:300], y[:300])


def test_it_predicts_new_rows_from_values_and_blanks_as_our_sampler_does():
    model = pickle.loads(pickle.dumps(fit(0, n_burn=300, n_draws=300)))
    theirs, ours = (m.predict_proba(X[300:])[:, 1] for m in (model, BartClassifier().fit(X[:300], y[:300])))
    assert auc(y[300:], theirs) > 0.9
    assert theirs[BLANK[300:]].mean() > theirs[~BLANK[300:]].mean() + 0.3
    assert np.corrcoef(theirs, ours)[0, 1] > 0.9


def test_the_seed_decides_the_trees():
    first, again, other = (fit(seed).predict_draws(X) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_twenty_fits_leave_no_process_or_memory_behind():
    process = psutil.Process()
    fit(0)
    children, memory = set(process.children(recursive=True)), process.memory_info().rss
    for seed in range(20):
        fit(seed)
    gc.collect()
    assert set(process.children(recursive=True)) <= children
    assert process.memory_info().rss - memory < 60e6


def test_a_comparison_runs_on_it(monkeypatch):
    monkeypatch.setattr(learners, "BartClassifier", partial(BartClassifier, n_burn=50, n_draws=50))
    table = simulate(n_projects=300).table
    scores = {
        engine: Study(table, phases="I", models="BART", repeats=2, jobs=1, bart_engine=engine).baselines()
        for engine in ("numba", "pymc")
    }
    ours, theirs = (found.query("model == 'BART' and metric == 'auc'").iloc[0] for found in scores.values())
    assert (theirs["splits"], theirs["failed"]) == (2, 0)
    assert theirs["mean"] != ours["mean"]
    assert theirs["mean"] == pytest.approx(ours["mean"], abs=0.15)
