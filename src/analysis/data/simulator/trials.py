"""Run every project through the phases, past the table's last day to its end. Time is in days."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from analysis.data.schema import PHASES
from analysis.data.simulator.mechanism import Switches, pass_probability
from analysis.data.simulator.population import DECADE

TODAY = DECADE - 1
PAPER_PROJECTS = 8785
PAPER_ONGOING = {"I": 1858, "II": 2372, "III": 559}
# Durations are Weibull. A failure lingers before it is written off, so decided projects look better than the rest.
SHAPE, FAILURE_DELAY = 2.2, 1.25
MEDIAN_BUDGETS = {"I": 4.0, "II": 15.0, "III": 79.0}  # $M; the paper gives the last two
RESULTS = np.array(["Positive", "Mixed", "Negative"])
RESULTS_IF_PASSED, RESULTS_IF_FAILED = np.array([0.55, 0.33, 0.12]), np.array([0.22, 0.36, 0.42])
INTERIM_SHARE = 0.4  # of on-going phases, those that have reported a result
# The share of projects that a designation follows, once they pass a phase.
LATE_GRANTS = {
    "orphan_day": {"I": 0.04, "II": 0.15, "III": 0.15},
    "expedited_day": {"I": 0.05, "II": 0.25, "III": 0.4},
}


def run_trials(rng: Generator, population: pd.DataFrame, on: Switches) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row for each phase that a project ever enters, under its index; and the days of its designations."""
    n = len(population)
    early = population["start"] - rng.integers(1, 365, n)
    projects = population.assign(
        orphan_day=early.where(rng.random(n) < np.where(population["rare"], 0.35, 0.02)),
        expedited_day=early.where(rng.random(n) < 0.05 + 0.08 * population["cancer"]),
        earlier_result="",
        alive=True,
    )
    phases = []
    for phase in PHASES:
        trials = _run_phase(rng, projects, phase, on)
        phases.append(trials[projects["alive"]])
        alive = projects["alive"] & trials["passed"]
        for designation, shares in LATE_GRANTS.items():
            granted = (rng.random(n) < shares[phase]) & alive & on.late_features
            projects[designation] = projects[designation].fillna((trials["end"] + rng.integers(1, 120, n))[granted])
        projects = projects.assign(start=trials["end"], earlier_result=trials["result"], alive=alive)
    return pd.concat(phases), projects[list(LATE_GRANTS)]


def _run_phase(rng: Generator, projects: pd.DataFrame, phase: str, on: Switches) -> pd.DataFrame:
    n = len(projects)
    p_start = pass_probability(projects, phase, on)
    passed = rng.random(n) < p_start
    length = rng.weibull(SHAPE, n) * np.where(passed, 1, FAILURE_DELAY)
    elapsed = TODAY - projects["start"]
    started = projects["alive"] & (elapsed >= 0)
    pace = _pace((elapsed / length)[started].to_numpy(), round(PAPER_ONGOING[phase] * n / PAPER_PROJECTS))
    end = projects["start"] + np.ceil(pace * length)
    ongoing = started & (end > TODAY)

    if_failed = RESULTS_IF_FAILED if on.late_features else RESULTS_IF_PASSED
    chances = np.where(passed.to_numpy()[:, None], RESULTS_IF_PASSED, if_failed)
    result = (rng.random((n, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    reported = ~ongoing | (rng.random(n) < INTERIM_SHARE)

    # Bayes' rule, on all that an on-going phase has shown: that it is still running, and any interim result.
    still_running = np.exp(-((elapsed.clip(lower=0) / pace) ** SHAPE) * (1 - FAILURE_DELAY**-SHAPE))
    evidence = (still_running * np.where(reported, (RESULTS_IF_PASSED / if_failed)[result], 1)).where(ongoing, 1)

    budget = MEDIAN_BUDGETS[phase] * rng.lognormal(0.3 * (projects["company_type"] == "Large") - 0.1, 0.6)
    spent = np.where(on.late_features & ~ongoing, np.where(passed, 1.2, 0.75), 1)
    return pd.DataFrame(
        {
            "phase": phase,
            "start": projects["start"],
            "end": end,
            "passed": passed,
            "p_start": p_start,
            "p_true": p_start * evidence / (p_start * evidence + 1 - p_start),
            "cost": (budget * spent).round(1),
            "result": RESULTS[result],
            "reported": reported,
        }
    )


def _pace(thresholds: np.ndarray, n_ongoing: int) -> float:
    """The scale of a phase's durations that leaves `n_ongoing` running; each runs if it is above its threshold.

    Setting this one number reaches the count without choosing projects, which would bias their outcomes.
    """
    n_ongoing = min(n_ongoing, int(0.8 * len(thresholds)))  # in a small table, few may have come this far
    return float(np.sort(thresholds)[n_ongoing - 1 : n_ongoing + 1].mean())
