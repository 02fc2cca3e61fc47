"""Jobs give the same results in one process, on several cores and on a cluster that loses a worker."""

import os
import socket
import sys
import time
from functools import partial
from importlib.util import find_spec

import joblib
import numpy as np
import pandas as pd
import psutil
import pytest
import threadpoolctl
from sklearn.ensemble import RandomForestClassifier

from analysis import Study, workers
from analysis.data.simulator import simulate
from analysis.errors import InputError


def forest_jobs(n):
    def fit(X, seed):  # local, so that it travels by value to workers that cannot import the tests
        time.sleep(0.1)
        forest = RandomForestClassifier(5, random_state=seed).fit(X, X[:, 0] > X[:, 1])
        return os.getpid(), forest.predict_proba(X + 0.5).tobytes()

    X = np.random.default_rng(0).normal(size=(500, 4))
    return [partial(fit, X, seed) for seed in range(n)]


def comparison(**placement):
    return Study(simulate(5, 400).table, phases="I", models="BART,DT", repeats=2, **placement).performance()


def in_order(results):
    return [scores for _, (_, scores) in sorted(results)]


def test_results_and_progress_do_not_depend_on_the_number_of_workers():
    reports = []
    with workers.reporting_to(lambda *report: reports.append(report)):
        one, two = (list(workers.run_all(forest_jobs(4), title="Fits", workers=n, scheduler=None)) for n in (1, 2))
    assert in_order(one) == in_order(two)
    assert len(set(in_order(one))) == 4
    assert reports == [("Fits", done, 4) for done in range(5)] * 2


def test_a_job_keeps_to_one_thread():
    def threads():
        return {joblib.effective_n_jobs(None), *(pool["num_threads"] for pool in threadpoolctl.threadpool_info())}

    with joblib.parallel_config(n_jobs=3):
        assert list(workers.run_all([threads], title="Fits", workers=2, scheduler=None)) == [(0, {1})]


def test_a_cluster_that_loses_a_worker_gives_the_same_results(require, tmp_path, monkeypatch):
    require(find_spec("distributed"), "the cluster extra is not installed")
    from distributed import LocalCluster

    jobs, results = forest_jobs(16), []
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        with workers.connect(address) as client:
            first_workers = set(client.run(os.getpid).values())
            for position, (process, scores) in workers.run_all(jobs, title="Fits", workers=None, scheduler=address):
                results.append((position, (process, scores)))
                if len(results) == 2:
                    assert process in first_workers
                    psutil.Process(process).kill()
            remote = comparison(scheduler=address)
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    pd.testing.assert_frame_equal(remote, comparison(jobs=1), check_exact=True)
    assert os.getpid() not in {process for _, (process, _) in results}
    assert in_order(results) == in_order(workers.run_all(jobs, title="Fits", workers=1, scheduler=None))


def test_a_worker_without_this_phasebook_is_named(require, monkeypatch):
    require(find_spec("distributed"), "the cluster extra is not installed")
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        bare, _ = client.run(os.getpid)
        client.run(lambda: sys.modules.update({"analysis.workers": None}), workers=[bare])
        with pytest.raises(InputError, match=f"These differ: {bare}.$"):
            workers.connect(cluster.scheduler_address)

        client.retire_workers([bare])
        with workers.connect(cluster.scheduler_address):
            monkeypatch.setattr(workers, "code_fingerprint", lambda: "as if the worker had joined later")
            with pytest.raises(InputError, match="Every worker needs the same"):
                list(workers.run_all([int], title="Fits", workers=None, scheduler=cluster.scheduler_address))


def test_a_scheduler_that_does_not_answer_is_named(require, monkeypatch):
    require(find_spec("distributed"), "the cluster extra is not installed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held but not listening, so nothing else can be there
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask cluster .* at {address}"):
            workers.connect(address)
