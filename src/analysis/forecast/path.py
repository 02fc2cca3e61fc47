"""The path to launch: for each project, the chance, length and cost of every stage that remains."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.contents import Contents
from analysis.data.cohorts import years_in_phase
from analysis.data.holdings import Holdings
from analysis.data.schema import PHASES
from analysis.experiment import seed_for
from analysis.forecast import futures, odds, stage_costs, stages, timing
from analysis.forecast.futures import N_FUTURES, Futures
from analysis.forecast.intervals import bounds
from analysis.forecast.scorer import Scorer

BLOCK = 2048  # projects whose draws are held at a time, which bounds the memory


class LaunchPath(Contents):
    """The forecast for some projects. Rates, launches, values and cards are all views of it.

    Arrays are `[projects, stages]`, over `stages.STAGES`; draws have a leading axis. A stage that lies behind a project
    has chance 1, no length and no cost. Nothing is scored until it is asked for.

    Args:
        is_list: Whether the holdings are a reader's list, and not the table's own projects.
        among: All of the table's projects, whose costs stand in for blanks, if the holdings are only some.
        summarise: Gives `summary`, where that can be had without drawing.
    """

    def __init__(
        self,
        holdings: Holdings,
        scorer: Scorer,
        is_list: bool,
        among: Holdings | None = None,
        summarise: Callable[[], pd.DataFrame] | None = None,
    ) -> None:
        self.holdings, self.scorer, self.is_list, self._summarise = holdings, scorer, is_list, summarise
        self.settings = scorer.experiment.settings
        self.as_of = timing.valuation_day(scorer.table, self.settings, is_list)
        self._among = among or holdings

    def __len__(self) -> int:
        return len(self.holdings)

    def take(self, positions: ArrayLike) -> Self:
        """The path of the projects at these positions, or under this mask. Each keeps its figures."""
        at, part = np.asarray(positions), copy(self)
        for name, member in vars(LaunchPath).items():
            if isinstance(member, cached_property):
                vars(part).pop(name, None)
        part.holdings = self.holdings.take(at)
        if self._summarise or "summary" in vars(self):
            part._summarise = lambda: self.summary.iloc[at].reset_index(drop=True)
        return part

    def blocks(self) -> Iterator[Self]:
        """The path in parts that are small enough to draw."""
        if len(self) <= BLOCK:
            return iter([self])
        return (self.take(np.arange(start, min(start + BLOCK, len(self)))) for start in range(0, len(self), BLOCK))

    @property
    def model_id(self) -> str:
        """A hash of the data, code and settings behind the model."""
        return self.scorer.model_id

    @property
    def conditional_on(self) -> str | None:
        """What the chances assume, in words that follow "conditional on"; None if they assume nothing."""
        return self.scorer.conditional_on

    @property
    def stage(self) -> NDArray:
        """The position of the stage that each project is in, `[projects]`."""
        return stages.current(self.holdings.rows)

    @property
    def ahead(self) -> NDArray:
        """A mask of the stages that remain."""
        return stages.is_ahead(self.holdings.rows)

    @property
    def overrides(self) -> NDArray:
        """The team's chances, or NaN."""
        return np.where(self.ahead, stages.numbers(self.holdings.inputs, "override_{}"), np.nan)

    @property
    def has_own_review(self) -> NDArray:
        """A mask of the projects whose review has a chance of its own. The others' is part of phase III's."""
        apart = self.scorer.table.source.phase3_ends_at == "filing"
        return apart | (self.stage == len(PHASES)) | ~np.isnan(self.overrides[:, -1])

    @property
    def model_chance(self) -> NDArray:
        """The model's chance of passing each stage, once it is reached."""
        return stages.numbers(self.summary, "model_{}")

    @property
    def chance(self) -> NDArray:
        """The chances that all totals use: the team's, and else the model's. Their product is that of approval."""
        return np.where(np.isnan(self.overrides), self.model_chance, self.overrides)

    @property
    def years(self) -> NDArray:
        """What remains of each stage's length: the project's own figure, and else the model's mean."""
        return np.where(np.isnan(self.own_years), stages.numbers(self.summary, "years_{}"), self.own_years)

    @property
    def own_years(self) -> NDArray:
        """The lengths that the projects give, or NaN."""
        return timing.own_years(self.holdings, self.as_of)

    @property
    def launch_year(self) -> NDArray:
        """The calendar year in which those lengths end, `[projects]`."""
        return futures.calendar_year(self.as_of, self.years.sum(axis=1))

    @property
    def cost(self) -> NDArray:
        """What remains of each stage's cost, in `holdings.unit`. An `UnsupportedError` says if units would mix."""
        left = self.years[np.arange(len(self)), self.stage]
        spent = years_in_phase(self.holdings.rows, self.as_of).fillna(0).to_numpy(dtype=float)
        share = np.divide(left, left + spent, out=np.ones(len(self)), where=spent > 0)
        return stage_costs.remaining_costs(self.holdings, self.own_costs, self.typical_costs, share)

    @property
    def own_costs(self) -> NDArray:
        """The costs that the projects give, or NaN."""
        return stage_costs.own_costs(self.holdings, self.settings)

    @property
    def typical_costs(self) -> NDArray:
        """The cost of a whole stage for a project that gives none, `[stages]`."""
        return stage_costs.typical_costs(self._among, self.settings, self.is_list)

    @cached_property
    def model_draws(self) -> NDArray:
        """Joint draws of the model's chances. Given a draw, projects pass or fail independently."""
        unmatched, review = self.holdings.unmatched, self.settings.review_success
        return odds.model_draws(self.scorer, self.rows, unmatched, self.has_own_review, review)

    @cached_property
    def chance_draws(self) -> NDArray:
        """The same with the team's figures in place."""
        return odds.overridden(self.model_draws, self.overrides)

    @cached_property
    def year_draws(self) -> NDArray:
        """Draws of each stage's length, if it is passed."""
        return timing.year_draws(self.scorer, self.holdings, self.as_of, self.settings)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The rows as the model scores them. An asset that the table does not hold is as old as it is on `as_of`."""
        rows, table = self.holdings.rows, self.scorer.table
        if not self.is_list:
            return rows
        held = _identity(rows).isin(_identity(table.rows))
        return rows.assign(
            phase_start=rows["phase_start"].where(held, timing.aged_as_on(rows, self.as_of, table)["phase_start"])
        )

    def futures(self, n: int = N_FUTURES) -> Futures:
        """Seeded futures. A project meets the same ones alone or among others."""
        seed = seed_for(self.settings.seed, "futures")
        return Futures.draw(self.holdings.rows["project_id"], self.chance_draws, self.year_draws, self.as_of, n, seed)

    def launches_by_year(self) -> pd.DataFrame:
        """Launches in each calendar `year`, and the `total_` up to its end: the `mean`, `p10`, `p50` and `p90`."""
        return futures.launches_by_year(np.sum([b.futures().counts() for b in self.blocks()], axis=0), self.as_of)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each project's means and 95% bounds, which are small enough to cache."""
        if self._summarise:
            return self._summarise()
        return pd.concat([block.summarise_draws() for block in self.blocks()], ignore_index=True)

    def summarise_draws(self) -> pd.DataFrame:
        """The `summary`, computed afresh."""
        now = self.model_draws[:, np.arange(len(self)), self.stage]
        ranked = [self.scorer.is_ranked(phase) for phase in PHASES]
        return pd.DataFrame(
            dict(zip(stages.columns("model_{}"), odds.if_reached(self.model_draws).T, strict=True))
            | dict(zip(stages.columns("years_{}"), self.year_draws.mean(axis=0, dtype=float).T, strict=True))
            | dict(zip(("p_low", "p_high"), bounds(now), strict=True))
            | dict(zip(("p_approval_low", "p_approval_high"), bounds(self.chance_draws.prod(axis=-1)), strict=True))
            | {"ranked": np.array([*ranked, False])[self.stage] & ~self.holdings.unmatched}
        )

    @property
    def ranked(self) -> NDArray:
        """A mask of the projects with a chance of their own in their current stage. The others share a rate."""
        return self.summary["ranked"].to_numpy()


def _identity(rows: pd.DataFrame) -> pd.MultiIndex:
    """A list may give a project another ID than the table does, but not another drug or start."""
    return pd.MultiIndex.from_arrays([rows.get("molecule", rows["project_id"]), rows["phase_start"]])
