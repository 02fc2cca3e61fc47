"""Both forecast methods against the simulator's truth, over 20 seeds fixed beforehand.

Run: python -m benchmarks.forecast_bias
"""

import pandas as pd
from joblib import Parallel, delayed

from analysis import Study
from analysis.data.simulator import simulate
from benchmarks.tools import show

SEEDS = range(101, 121)


def errors(seed):
    """The mean forecast minus the mean true probability of the on-going projects, in points."""
    simulation = simulate(seed)
    pipeline = Study(simulation.table, jobs=1).pipeline
    rows = pipeline.rows.query("phase != 'filed'")
    found = rows[["project_id", "phase"]].merge(simulation.truth)
    for method, scorer in {"phasebook": pipeline.scorer, "paper": pipeline.paper}.items():
        found[method] = 100 * (scorer.chances(rows).mean(axis=0) - found["p_true"])
    return found.groupby("phase")[["phasebook", "paper"]].mean()


if __name__ == "__main__":
    gaps = pd.concat(Parallel(-1)(map(delayed(errors), SEEDS))).melt(var_name="method", ignore_index=False)
    spread = {"bias, points": "mean", "standard error": "sem", "SD over seeds": "std"}
    show(gaps.groupby(["method", "phase"])["value"].agg(**spread).reset_index())
