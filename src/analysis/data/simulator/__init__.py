"""The built-in project table, simulated from a seed. docs/simulator.md describes the mechanism."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.data.labels import phase_rows
from analysis.data.simulator.mechanism import Switches
from analysis.data.simulator.population import draw_population
from analysis.data.simulator.records import SOURCE, date_of, write_records
from analysis.data.simulator.trials import PAPER_PROJECTS, TODAY, run_trials
from analysis.data.table import ProjectTable
from analysis.errors import InputError

MIN_PROJECTS = 300


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """A simulated industry.

    Attributes:
        projects: One row a project, as in a user's file.
        table: The same, as every analysis receives it.
        truth: For tests and benchmarks. One row for each `project_id` and `phase` that the project has entered or
            will enter, with its eventual `phase_start`, `outcome_date` and `passed`. `p_start` is the probability of
            passing when the phase begins. `p_true` is the same, except that for an on-going phase it also allows for
            the time that the phase has run and for its interim result.
    """

    projects: pd.DataFrame
    table: ProjectTable
    truth: pd.DataFrame


def simulate(seed: int = 0, n_projects: int = PAPER_PROJECTS, **switches: bool) -> Simulation:
    """Simulate a decade of drug development. `Switches` lists what can be turned on and off."""
    if n_projects < MIN_PROJECTS:
        raise InputError(f"The simulator needs at least {MIN_PROJECTS} projects, not {n_projects}.")
    on = Switches(**switches)
    people, trials, records = np.random.default_rng(seed).spawn(3)
    population = draw_population(people, n_projects)
    history, designations = run_trials(trials, population, on)
    projects = write_records(records, population, history, designations, on)
    truth = history.assign(
        project_id=population["project_id"], phase_start=date_of(history["start"]), outcome_date=date_of(history["end"])
    )[["project_id", "phase", "phase_start", "outcome_date", "p_start", "p_true", "passed"]]
    table = ProjectTable(phase_rows(projects, SOURCE.phase3_ends_at), SOURCE, known_at=date_of(TODAY))
    return Simulation(projects, table, truth.sort_values(["project_id", "phase"], ignore_index=True))
