"""The default forecast against the truth of generated industries: its bias, and how often its intervals hold.

Run: python -m benchmarks.forecast_truth [SEEDS] [YEARS] [JOBS]
With fewer years of history than the usual 14, each table also gets rates of its own, unlike the published ones.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.data.schema import PHASES
from analysis.experiment import Experiment
from analysis.forecast.scorer import Scorer
from analysis.settings import Settings
from benchmarks.tools import show
from tests.industries import KINDS, YEARS, generate

FIRST_SEED = 1001  # the model was developed on seeds below 100
PORTFOLIO = 8  # the fewest on-going projects of a one-mechanism portfolio


def within(draws, truth, share):
    """Whether the central interval holds the truth."""
    low, high = np.quantile(draws, [(1 - share) / 2, (1 + share) / 2], axis=0)
    return (low <= truth) & (truth <= high)


def measures(kind, seed, years):
    """Lines of `kind`, `seed`, `measure`, `phase` and `value`, in points or percent."""
    industry, rng = generate(kind, seed, years=years, spread=0.5 * (years < YEARS)), np.random.default_rng(seed)
    scorer = Scorer(Experiment(industry.table, Settings(jobs=1)))
    rows = industry.table.ongoing()
    truth = rows[["project_id", "phase"]].merge(industry.truth)
    chances = {phase: scorer.chances(rows, phase) for phase in PHASES}
    found = {}
    for phase in PHASES:
        here = (truth["phase"] == phase).to_numpy()
        draws, p = chances[phase][:, here], truth["p_true"].to_numpy()[here]
        found["bias", phase] = draws.mean() - p.mean()
        found["error, either way", phase] = abs(found["bias", phase])
        found["SD of forecasts", phase] = draws.mean(axis=0, dtype=float).std()
        found["ranked", phase] = scorer.is_ranked(phase)
        found["95% holds a project's chance", phase] = within(draws, p, 0.95).mean()
        found["95% holds the phase's rate", phase] = within(draws.mean(axis=1), p.mean(), 0.95)
    approval = np.prod(list(chances.values()), axis=0)
    futures, approved = rng.random(approval.shape) < approval, truth["approved"].to_numpy()
    found["bias", "approval"] = approval.mean() - truth["p_approval"].mean()
    found["95% holds total approvals", "all"] = within(futures.sum(axis=1), approved.sum(), 0.95)
    groups = [at for at in truth.groupby("mechanism").indices.values() if len(at) >= PORTFOLIO]
    counts = np.column_stack([futures[:, at].sum(axis=1) for at in groups])
    real = np.array([approved[at].sum() for at in groups])
    found["P10-P90 holds a mechanism's approvals", "ends included"] = within(counts, real, 0.8).mean()
    # A range of whole numbers holds more than its share, so ties with its ends are also split at random.
    jitter = rng.random(counts.shape), rng.random(real.shape)
    found["P10-P90 holds a mechanism's approvals", "ties split"] = within(
        counts + jitter[0], real + jitter[1], 0.8
    ).mean()
    return [(kind, seed, *key, 100 * float(value)) for key, value in found.items()]


def summarise(lines):
    found = pd.DataFrame(lines, columns=["kind", "seed", "measure", "phase", "value"])
    means = found.pivot_table("value", ["measure", "phase"], "kind", sort=False)
    return (
        means.assign(**{"three pooled": means.drop(columns="noise", errors="ignore").mean(axis=1)})
        .sort_index()
        .round(1)
    )


if __name__ == "__main__":
    n_seeds, years, jobs = (int(value) for value in [*sys.argv[1:], *(40, YEARS, -1)[len(sys.argv) - 1 :]])
    runs = (delayed(measures)(kind, FIRST_SEED + seed, years) for seed in range(n_seeds) for kind in KINDS)
    show(summarise([line for lines in Parallel(jobs)(runs) for line in lines]).reset_index())
