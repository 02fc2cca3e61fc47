"""How often the screen misses a column that holds a present state, and how often it withholds an honest one.

Run: python -m benchmarks.present_state
"""

import numpy as np
import pandas as pd
from scipy import special

from analysis.data import schema
from analysis.data.labels import phase_rows
from analysis.data.screening import screened
from analysis.data.simulator import Simulation, simulate
from analysis.data.table import ProjectTable
from analysis.settings import Settings
from benchmarks.tools import show

SEEDS = range(101, 121)
OWN_FEATURES = ("route", "patent_years", "biomarker", "in_licensed", "company_type", "rd_spend", "market_size")
NOISES = (0.5, 2, 4)  # as multiples of the step from one phase to the next


def present_states(simulation: Simulation, noise: float, rng: np.random.Generator) -> dict[str, pd.Series]:
    """Columns that describe each project as it stands on the last day."""
    projects = simulation.projects
    stage = schema.phase_number(projects["phase"]).clip(upper=4)
    began = projects[list(schema.PHASE_STARTS.values())].max(axis="columns")
    years = (projects["outcome_date"].fillna(simulation.table.known_at) - began).dt.days / 365

    def blurred(level: pd.Series) -> pd.Series:
        return level + noise * rng.normal(size=len(level))

    return {
        "sites": np.exp(blurred(stage.clip(upper=3))).round(),
        "trials": pd.Series(rng.poisson(np.exp(0.6 * blurred(stage))), dtype=float),
        "spent": np.exp(blurred(stage + (years / 3).clip(upper=1))),
        "sales": np.exp(blurred(stage)).mask(rng.random(len(stage)) < 0.3),
        "size": pd.cut(blurred(stage), [-np.inf, 1.5, 2.5, np.inf], labels=["small", "mid", "large"]).astype("str"),
    }


def early_features(simulation: Simulation, noise: float, rng: np.random.Generator) -> dict[str, pd.Series]:
    """Columns that were known when phase I began. Most foretell the outcome, as well as a present state shows it."""
    projects, truth = simulation.projects, simulation.truth
    first = truth.drop_duplicates("project_id").set_index("project_id").loc[projects["project_id"]].reset_index()
    reach = projects["project_id"].map(truth.groupby("project_id")["passed"].sum())

    def blurred(level: pd.Series) -> pd.Series:
        return (level - level.mean()) / level.std() + noise * rng.normal(size=len(level))

    year = (first["phase_start"] - first["phase_start"].min()).dt.days
    return {
        "quality": blurred(special.logit(first["p_start"])),
        "foresight": blurred(blurred(reach) + rng.normal(size=len(reach))),
        "drift": blurred(year),
        "rising quality": blurred(blurred(special.logit(first["p_start"])) + year / year.std()),
        "falling quality": blurred(blurred(special.logit(first["p_start"])) - year / year.std()),
        "pace": blurred(np.log1p((first["outcome_date"] - first["phase_start"]).dt.days)),
        "novel": (blurred(year) > 1).astype("boolean"),
    }


def with_columns(simulation: Simulation, columns: dict[str, pd.Series], dated: bool = True) -> ProjectTable:
    """The simulated table with more columns, as if it were a user's."""
    projects = simulation.projects.assign(**columns)
    projects = projects if dated else projects.select_dtypes(exclude="datetime")
    return ProjectTable(phase_rows(projects, "filing"), known_at=simulation.table.known_at)


def trial(seed: int, n_projects: int, dated: bool) -> pd.DataFrame:
    """Whether each planted column is `withheld`."""
    simulation, rng = simulate(seed, n_projects), np.random.default_rng(seed)
    planted = {
        (kind.__name__, name, noise): column
        for kind in (present_states, early_features)
        for noise in NOISES
        for name, column in kind(simulation, noise, rng).items()
    }
    table = with_columns(simulation, {repr(key): column for key, column in planted.items()}, dated)
    withheld = screened(table, Settings()).withheld
    found = [(*key, repr(key) in withheld) for key in planted]
    found += [(early_features.__name__, "the simulator's own", 0, name in withheld) for name in OWN_FEATURES]
    return pd.DataFrame(found, columns=["kind", "column", "noise", "withheld"]).assign(projects=n_projects, dated=dated)


if __name__ == "__main__":
    trials = pd.concat(trial(seed, n, dated) for seed in SEEDS for n in (1000, 4000, 16000) for dated in (True, False))
    present = trials["kind"] == present_states.__name__
    trials["error"] = np.where(present, "missed at noise " + trials["noise"].astype("str"), "wrongly withheld")
    trials["wrong, %"] = 100 * (trials["withheld"] != present)
    show(trials.pivot_table("wrong, %", ["dated", "projects"], "error").reset_index())
    show(trials[~present].pivot_table("wrong, %", "dated", "column").reset_index())
