"""BART beside its peers: 50 trees, 250 + 1,000 sweeps, fit and predict, each on one core. Linux only.

Run: python -m benchmarks.bart phase2.npz [--all]
With `--all`, the peers also run on 500 to 100,000 rows, which takes twenty minutes.
`RSCRIPT` names an R with dbarts, and `PEER_PYTHON` a Python with bartz and stochtree.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from arviz_stats.base import array_stats
from scipy.special import ndtr
from sklearn.metrics import log_loss

from analysis import BartClassifier
from analysis.auc import auc
from analysis.bart import INFERENCE
from analysis.data.simulator import simulate
from analysis.features.design import Design
from benchmarks.bart_peer import BURN, DRAWS, TREES
from benchmarks.tools import reference_matrix, run_r, show

PEERS = ("phasebook", "dbarts", "bartz", "stochtree", "pymc_bart")
SIZES = {500: 20, 5_000: 20, 100_000: 100}  # rows: features
DBARTS = f"""
out <- file("{{out}}", "wb")
seconds <- sapply(1:{{chains}}, function(seed) {{{{
  time <- system.time(p <- pnorm(dbarts::bart(X, c(y), new, ntree = {TREES}, nskip = {BURN}, ndpost = {DRAWS},
                                              seed = seed, keeptrainfits = FALSE, verbose = FALSE)$yhat.test))
  writeBin(c(t(p)), out, size = 4)
  time[["elapsed"]]
}}}})
close(out)
cat(median(seconds))
"""


def friedman(rows, features, seed):
    X = np.random.default_rng(seed).random((rows, features))
    p = ndtr(
        (10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + 10 * X[:, 3] + 5 * X[:, 4] - 14.4) / 5
    )
    return X, (np.random.default_rng(seed + 1).random(rows) < p).astype(int), p


def simulated_phase():
    """Phase I without leaks or hidden company, mechanism and molecule effects, and the truth for new rows."""
    hidden = dict.fromkeys(["company_effects", "mechanism_effects", "molecule_effects", "drift"], False)
    simulation = simulate(late_features=False, informative_missingness=False, **hidden)
    truth = simulation.truth.query("phase == 'I'")[["project_id", "phase", "p_start", "passed"]]
    rows = simulation.table.rows.merge(truth).sample(frac=1, random_state=0)
    p, passed = rows.pop("p_start").to_numpy(), rows.pop("passed").to_numpy()
    rows, design = rows.assign(status=np.where(passed, "succeeded", "failed")), Design()
    return design.fit_transform(rows[1000:]), passed[1000:], design.transform(rows[:1000]), p[:1000]


def run(name, X, y, new, chains):
    """The peer's draws as `[chains, draws, rows]`, and what it cost."""
    if name not in ("phasebook", "pymc_bart"):
        X, new = (np.where(np.isnan(part), np.nanmedian(X, axis=0), part) for part in (X, new))
    with tempfile.TemporaryDirectory() as folder:
        problem, out = Path(folder, "problem.npz"), Path(folder, "draws")
        if name == "dbarts":
            cost = {"seconds": float(run_r(DBARTS.format(out=out, chains=chains), X=X, y=y, new=new))}
        else:
            np.savez(problem, X, y, new)
            python = os.environ.get("PEER_PYTHON", sys.executable) if name in ("bartz", "stochtree") else sys.executable
            warm = name != "stochtree"
            command = [python, "-P", Path(__file__).with_name("bart_peer.py"), name, problem, out, chains, int(warm)]
            cost = json.loads(subprocess.check_output(list(map(str, command))).splitlines()[-1])
        return np.fromfile(out, "f4").reshape(chains, DRAWS, len(new)), cost


def compare(X, y, new, passed, chains):
    records = []
    for name in PEERS:
        draws, cost = run(name, X, y, new, chains if name in PEERS[:3] else 1)
        records.append({"rows": len(X), "features": X.shape[1], "sampler": name, **cost})
        records[-1]["times ours"] = cost["seconds"] / records[0]["seconds"]
        records[-1] |= {"AUC": auc(passed, draws[0].mean(axis=0)), "log loss": log_loss(passed, draws[0].mean(axis=0))}
        if len(draws) > 1:
            ess = np.median(array_stats.ess(draws[..., :200], chain_axis=0, draw_axis=1, method="bulk"))
            rhat = np.median(array_stats.rhat(draws[..., :200], chain_axis=0, draw_axis=1))
            records[-1] |= {"R-hat": rhat, "ESS": ess, "ESS a second": ess / chains / cost["seconds"]}
    return records


def inference(name, X, y, new, truth=None):
    first, second = (BartClassifier(**INFERENCE, random_state=seed).fit(X, y).predict_draws(new) for seed in (0, 1))
    chains = first[:, :200].reshape(INFERENCE["n_chains"], -1, 200)
    low, high = np.quantile(first, [0.05, 0.95], axis=0)
    return {
        "problem": name,
        "gap between two seeds": np.abs(first.mean(axis=0) - second.mean(axis=0)).mean(),
        "R-hat": np.median(array_stats.rhat(chains, chain_axis=0, draw_axis=1)),
        "ESS": np.median(array_stats.ess(chains, chain_axis=0, draw_axis=1, method="bulk")),
        "coverage of 90% intervals": None if truth is None else ((low <= truth) & (truth <= high)).mean(),
    }


def main():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    X, y, new, passed = reference_matrix()
    show(compare(X, y, new, passed, chains=4))
    settled = [inference("reference", X, y, new)]
    for rows in (500, 2_000, 5_000):
        test, _, truth = friedman(1000, 20, seed=2)
        settled.append(inference(f"Friedman, {rows:,} rows", *friedman(rows, 20, seed=0)[:2], test, truth))
    show([*settled, inference("simulated phase I", *simulated_phase())])
    growth = {rows: run("phasebook", *friedman(rows, 20, seed=0)[:2], test, 1)[1] for rows in (10_000, 30_000, 100_000)}
    show({"rows": rows, "seconds for 10,000 rows": cost["seconds"] * 10_000 / rows} for rows, cost in growth.items())
    for rows, features in SIZES.items() if "--all" in sys.argv else []:
        show(compare(*friedman(rows, features, seed=0)[:2], *friedman(1000, features, seed=2)[:2], chains=1))


if __name__ == "__main__":
    main()
