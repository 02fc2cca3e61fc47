"""Fit and predict with one BART, on one core, in this process. benchmarks/bart.py runs it; see there."""

import json
import resource
import sys
import time

import numpy as np

TREES, BURN, DRAWS = 50, 250, 1000


def phasebook(X, y, new, seed, engine="numba"):
    from analysis import BartClassifier

    return BartClassifier(TREES, BURN, DRAWS, random_state=seed, engine=engine).fit(X, y).predict_draws(new)


def pymc_bart(X, y, new, seed):
    """PyMC-BART's sampler. Its trees go through Phasebook's predictor, which can only flatter it."""
    return phasebook(X, y, new, seed, engine="pymc")


def bartz(X, y, new, seed):
    from bartz.BART import gbart

    options = {"ntree": TREES, "nskip": BURN, "ndpost": DRAWS, "keepevery": 1, "printevery": None, "seed": seed}
    return np.asarray(gbart(X, y.astype("f4"), x_test=new, type="pbart", **options).prob_test)


def stochtree(X, y, new, seed):
    from scipy.special import ndtr
    from stochtree import BARTModel, OutcomeModel

    general = {"outcome_model": OutcomeModel("binary", "probit"), "sample_sigma2_global": False, "random_seed": seed}
    model = BARTModel()
    model.sample(
        X,
        y,
        X_test=new,
        num_gfr=0,
        num_burnin=BURN,
        num_mcmc=DRAWS,
        general_params=general | {"num_threads": 1},
        mean_forest_params={"num_trees": TREES},
    )
    return ndtr(model.y_hat_test.T)


def main(name, problem, out, chains, warm):
    X, y, new = np.load(problem).values()
    fit, draws, seconds = globals()[name], [], []
    if int(warm):  # compiled code is not timed
        rows = len(X) if name == "bartz" else 100  # JAX compiles for each shape
        fit(X[:rows], y[:rows], new, 99)
    for seed in range(int(chains)):
        started = time.perf_counter()
        draws.append(fit(X, y, new, seed))
        seconds.append(time.perf_counter() - started)
    np.array(draws, "f4").tofile(out)
    print(json.dumps({"seconds": np.median(seconds), "megabytes": resource.getrusage(0).ru_maxrss / 1024}))


if __name__ == "__main__":
    main(*sys.argv[1:])
