"""When a portfolio's approvals will come."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from analysis.data import schema
from analysis.data.cohorts import YEAR, last_day, years_in_phase
from analysis.data.history import is_dated
from analysis.data.schema import PHASES, SUCCEEDED
from analysis.data.table import ProjectTable
from analysis.forecast.intervals import bounds
from analysis.settings.forecast import ForecastSettings

FUTURES = 4000
MIN_SUCCESSES = 30  # fewer do not show how long a phase takes
MAX_YEARS = 30


@dataclass(frozen=True)
class Duration:
    """How long a stage takes when it is passed: rising `years`, and the `share` of successes ended by each."""

    years: NDArray
    share: NDArray
    observed: bool = False

    @classmethod
    def fixed(cls, years: float) -> "Duration":
        return cls(np.array([years]), np.ones(1))

    def quantile(self, level: NDArray | float) -> NDArray:
        return self.years[np.searchsorted(self.share, level).clip(max=len(self.years) - 1)]

    def remaining(self, elapsed: NDArray, rng: Generator) -> NDArray:
        """Draw the years left. A project that is overdue, or has no start, is at a random point of a typical stage."""
        luck = 1 - rng.random(len(elapsed))
        over = np.concatenate([[0], self.share])[np.searchsorted(self.years, elapsed, side="right")]
        left = self.quantile(over + luck * (1 - over)) - elapsed
        return np.where(elapsed < self.years[-1], left, luck * self.quantile(0.5))


def durations(table: ProjectTable, settings: ForecastSettings) -> dict[str, Duration]:
    """The stages from phase I to approval: from the table's own dates where it has enough, else from the settings."""
    years = {stage: settings.stage_years[stage] for stage in (*PHASES, "review")}
    if table.source.phase3_ends_at == "approval":
        years["III"] += years.pop("review")
    found = {stage: Duration.fixed(length) for stage, length in years.items()}
    if is_dated(table):
        for phase in PHASES:
            rows = table.rows[table.rows["phase"] == phase]
            ended = rows["outcome_date"].where(schema.is_decided(rows), last_day(table))
            lengths = ((ended - rows["phase_start"]) / YEAR).dropna().clip(lower=0)
            if (rows.loc[lengths.index, "status"] == SUCCEEDED).sum() >= MIN_SUCCESSES:
                found[phase] = time_to_success(lengths.to_numpy(), rows.loc[lengths.index, "status"].to_numpy())
    return found


def time_to_success(years: NDArray, status: NDArray) -> Duration:
    """Aalen and Johansen's estimate. Finished phases alone would understate it, as the long ones are still running."""
    order = np.lexsort((status == schema.ONGOING, years))
    years, status = years[order], status[order]
    at_risk = np.arange(len(years), 0, -1)
    running = np.concatenate([[1], np.cumprod(1 - (status != schema.ONGOING) / at_risk)[:-1]])
    incidence = (running / at_risk)[status == SUCCEEDED].cumsum()
    return Duration(years[status == SUCCEEDED], incidence / incidence[-1], observed=True)


def total_approvals(p_approval: NDArray, rng: Generator) -> dict[str, float]:
    """The `expected` number of approvals, with 95% bounds for the number that will come about."""
    counts = [(rng.random(len(draw), dtype=np.float32) < draw).sum() for draw in p_approval]
    low, high = np.round(bounds(counts))
    return {"expected": float(p_approval.mean(axis=0, dtype=float).sum()), "low": float(low), "high": float(high)}


def approvals_by_year(
    rows: pd.DataFrame, p_approval: NDArray, stages: dict[str, Duration], today: pd.Timestamp, rng: Generator
) -> pd.DataFrame:
    """Approvals in each year ahead and up to its end: the mean, P10, P50 and P90 over simulated futures.

    Each future takes one joint draw from `p_approval[n_draws, n_rows]`. Given that draw, projects are independent.
    """
    position = pd.Index(PHASES).get_indexer(rows["phase"])
    elapsed = years_in_phase(rows, today).to_numpy(dtype=float)
    counts = []
    for futures in np.array_split(np.arange(FUTURES), 1 + FUTURES * len(rows) // 2_000_000):  # bounds the memory
        chances = p_approval[futures % len(p_approval)]
        future, row = np.nonzero(rng.random(chances.shape, dtype=np.float32) < chances)
        wait = np.zeros(len(row))
        for number, stage in enumerate(stages.values()):
            current, ahead = position[row] == number, position[row] < number
            wait[current] += stage.remaining(elapsed[row[current]], rng)
            wait[ahead] += stage.quantile(rng.random(ahead.sum()))
        year = np.ceil(wait).clip(1, MAX_YEARS).astype(int) - 1
        counts.append(np.bincount(future * MAX_YEARS + year, minlength=len(futures) * MAX_YEARS))
    yearly = np.concatenate(counts).reshape(FUTURES, MAX_YEARS)
    yearly = yearly[:, : 1 + np.flatnonzero(yearly.any(axis=0)).max(initial=0)]
    return pd.DataFrame(
        {"years_ahead": np.arange(1, yearly.shape[1] + 1)} | _spread(yearly, "") | _spread(yearly.cumsum(1), "total_")
    )


def _spread(counts: NDArray, prefix: str) -> dict[str, NDArray]:
    percentiles = {f"{prefix}p{q}": np.percentile(counts, q, axis=0, method="inverted_cdf") for q in (10, 50, 90)}
    return {f"{prefix}mean": counts.mean(axis=0)} | percentiles
