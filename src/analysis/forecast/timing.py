"""How long each remaining stage will take if it is passed. Draws are `[draws, projects, stages]`, in years."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.cohorts import YEAR, last_day, years_in_phase
from analysis.data.holdings import Holdings
from analysis.data.schema import PHASES
from analysis.data.table import ProjectTable
from analysis.experiment import seed_for
from analysis.features.keyed import quantile_levels
from analysis.forecast import stages
from analysis.forecast.scorer import N_DRAWS, Scorer
from analysis.settings import Settings


def valuation_day(table: ProjectTable, settings: Settings, is_list: bool) -> pd.Timestamp:
    """The day from which time runs: as the settings say; else today for a list, and for a table its own day."""
    day = settings.valuation_date or settings.known_at or (None if is_list else last_day(table))
    return (pd.Timestamp.today() if pd.isna(day) else pd.Timestamp(day)).normalize()


def aged_as_on(rows: pd.DataFrame, day: pd.Timestamp, table: ProjectTable) -> pd.DataFrame:
    """The rows with each start moved, so that on the table's own day they are as old as they really are on `day`."""
    if pd.isna(then := last_day(table)):
        return rows
    return rows.assign(phase_start=rows["phase_start"] - (day - then.normalize()))


def own_years(holdings: Holdings, day: pd.Timestamp) -> NDArray:
    """The lengths that the projects give, or NaN: `[projects, stages]`. A `readout_date` ends the current stage."""
    years = stages.numbers(holdings.inputs, "{}_years")
    if "readout_date" in holdings.inputs:
        wait = ((holdings.inputs["readout_date"] - day) / YEAR).clip(lower=0).to_numpy(dtype=float)[:, None]
        years = np.where(stages.is_current(holdings.rows) & ~np.isnan(wait), wait, years)
    return np.where(stages.is_ahead(holdings.rows), years, np.nan)


def year_draws(scorer: Scorer, holdings: Holdings, day: pd.Timestamp, settings: Settings) -> NDArray:
    """The projects' own lengths, and else the model's. A stage that lies behind a project has 0."""
    rows, own = holdings.rows, own_years(holdings, day)
    aged = aged_as_on(rows, day, scorer.table)
    review = _review(rows, day, settings)
    draws = np.stack([*(scorer.years_left(aged, phase) for phase in PHASES), review], axis=-1)
    if scorer.table.source.phase3_ends_at == "approval":  # the model's phase III then lasts to the end of the review
        within = np.minimum(draws[..., -2], review)
        draws[..., -2] -= within
        draws[..., -1] = np.where(stages.is_ahead(rows)[:, -2] & np.isnan(own[:, -2]), within, review)
    return np.where(np.isnan(own), draws, own.astype(np.float32))


def _review(rows: pd.DataFrame, day: pd.Timestamp, settings: Settings) -> NDArray:
    """No table dates the end of a review. A filing that is overdue, or has no date, is at a random point of one."""
    length, filed = settings.stage_years[stages.REVIEW], stages.is_current(rows)[:, -1]
    draws = np.full((N_DRAWS, len(rows)), length, dtype=np.float32)
    if filed.any():
        left = length - years_in_phase(rows[filed], day).to_numpy(dtype=float)
        luck = quantile_levels(rows.loc[filed, "project_id"], N_DRAWS, seed_for(settings.seed, "review"))
        draws[:, filed] = np.where(left > 0, left, luck * length)
    return draws
