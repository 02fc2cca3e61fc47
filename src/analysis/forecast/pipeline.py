"""The forecast for a table's on-going projects, and what it adds up to."""

from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.contents import Contents
from analysis.data.assets import read_assets
from analysis.data.holdings import Holdings
from analysis.data.schema import FILED, PHASES
from analysis.data.support import FEWEST_ANONYMOUS
from analysis.data.visibility import known
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.forecast import costs, futures, segments
from analysis.forecast.accuracy import Accuracy
from analysis.forecast.cautions import describing_columns
from analysis.forecast.listing import REVIEW_RATE, listing
from analysis.forecast.path import LaunchPath
from analysis.forecast.scorer import Scorer
from analysis.forecast.timing import valuation_day
from analysis.forecast.totals import Totals
from analysis.settings.history import HistorySettings

_USES = (
    *HistorySettings.model_fields,
    *("phases", "bart_engine", "seed", "review_success", "stage_years", "valuation_date", "known_at"),
)
_TOO_SMALL = "The setting `show_projects` is off, and so small a group would give its projects away."


class Pipeline(Contents):
    """Forecasts for the on-going projects. Nothing is fitted until it is asked for.

    Attributes:
        scorer: The default forecast.
        paper: The paper's method alone.
        accuracy: How far each has been tested.
    """

    def __init__(self, experiment: Experiment, assets: pd.DataFrame | None = None) -> None:
        self.experiment, self.table, self.settings = experiment, experiment.table, experiment.settings
        self._assets = assets
        self.scorer = Scorer(experiment)
        self.paper = Scorer(experiment, "paper")
        self.accuracy = Accuracy(self.scorer)

    @property
    def assets(self) -> Path | pd.DataFrame | None:
        """The reader's list, if there is one: the DataFrame that was given, or else the setting's file."""
        return self.settings.assets if self._assets is None else self._assets

    @cached_property
    def running(self) -> Holdings:
        """All of the table's projects that are on-going or filed."""
        return Holdings.of(self.table)

    @cached_property
    def holdings(self) -> Holdings:
        """Those in the chosen phases. Filed ones go with phase III."""
        holdings = self.running.take(self.running.rows["phase"].replace(FILED, PHASES[-1]).isin(self.settings.phases))
        if not len(holdings):
            raise UnsupportedError("No project is on-going in the chosen phases, so there is nothing to forecast.")
        return holdings

    @property
    def rows(self) -> pd.DataFrame:
        """What the model sees of them."""
        return self.holdings.rows.copy(deep=False)

    @cached_property
    def path(self) -> LaunchPath:
        """Their path to launch."""
        return LaunchPath(self.holdings, self.scorer, False, self.running, summarise=lambda: self._totals.summary)

    def path_of(self, assets: str | PathLike | pd.DataFrame) -> LaunchPath:
        """The path to launch of a list of assets: a file or a DataFrame."""
        source = assets if isinstance(assets, pd.DataFrame) else Path(assets)
        return LaunchPath(read_assets(source, self.settings, self.table), self.scorer, is_list=True)

    @cached_property
    def subject(self) -> LaunchPath:
        """The path of `assets`, or else the table's own."""
        return self.path if self.assets is None else self.path_of(self.assets)

    def is_whole(self, path: LaunchPath) -> bool:
        """Whether `path` is that of all the table's own projects, whose results are cached."""
        return not path.is_list and path is self.path

    def describe(self, path: LaunchPath) -> pd.DataFrame:
        """A row for each project of `path`. docs/forecasts.md lists the columns."""
        if self.is_whole(path):
            return self._totals.forecast.copy()
        return listing(
            path, np.concatenate([self.paper.chances(b.rows).mean(axis=0, dtype=float) for b in path.blocks()])
        )

    def forecast(self) -> pd.DataFrame:
        """The same for the table's own projects."""
        return self.describe(self.path)

    def launches_by_year(self, path: LaunchPath) -> pd.DataFrame:
        """`path.launches_by_year()`, without drawing again for the whole pipeline."""
        if self.is_whole(path):
            return futures.launches_by_year(self._totals.launches, path.as_of)
        return path.launches_by_year()

    @property
    def notes(self) -> list[str]:
        """What a reader must be told about the chances."""
        return self._totals.notes if self.assets is None else self.scorer.notes

    @cached_property
    def methods(self) -> dict[str, str]:
        """For each phase with on-going projects, what its chances rest on."""
        return {phase: self.scorer.bases[phase] for phase in PHASES if (self.rows["phase"] == phase).any()}

    @property
    def method(self) -> str:
        """The method that forecasts the most projects."""
        return str(self.rows["phase"].map(self.scorer.bases).mode().get(0, REVIEW_RATE))

    @cached_property
    def columns(self) -> list[str]:
        """The table's columns that a model may see."""
        return describing_columns(known(self.table).rows, list(self.table.withheld))

    @cached_property
    def entering_rates(self) -> dict[str, NDArray]:
        """Draws of the chance of a project that enters each phase, where the table's dates show it.

        Projects that are still running are no sample of these: they are the slow ones, and failing takes another time
        than passing.
        """
        return {phase: rate.draws for phase in PHASES if (rate := self.scorer.entering_rate(phase))}

    def rates(self) -> pd.DataFrame:
        """For each `phase`: the `n` on-going, their mean forecast `rate`, and the rate of those `entering` it.

        `rate` lies between `low` and `high`, and `entering` and `paper` between their own. `base` is the base rate of
        `n_base` decided projects, `benchmark` is HIST's mean, and `literature` the published studies' mean. `Overall`
        is the product of the entering rates, and is left out unless the table shows all three.
        """
        if not self.methods:
            raise UnsupportedError("Every on-going project has been filed, so no phase has a rate to forecast.")
        return self._discreet(self._totals.rates(self.entering_rates, self.table.source.phase3_ends_at))

    def approvals(self) -> dict[str, float]:
        """How many of the `n` on-going projects will be approved: `expected`, with 95% bounds that include their luck.

        Where chances are conditional on a decision, so are these. `least` and `most` then bound the number to expect
        of all projects; they are NaN if no past cohort shows how many get decided.
        """
        if len(self.holdings) < FEWEST_ANONYMOUS and not self.settings.show_projects:
            raise UnsupportedError(_TOO_SMALL)
        found = {"n": len(self.holdings)} | self._totals.approvals()
        if self.scorer.conditional_on is None:
            return found
        try:
            shares = self.accuracy.unconditional(pd.DataFrame({"phase": PHASES, "rate": 1.0}))
        except UnsupportedError:
            return found | {"least": np.nan, "most": np.nan}
        return found | self._totals.approvals_between(shares.set_index("phase")["decided"])

    def uplifts(self) -> pd.DataFrame:
        """By how many `points` projects with each yes/no `attribute` are forecast above their phase, by `method`."""
        path = self._clinical
        held = segments.attributes(path)
        by_method = {"paper": self.paper.chances(path.rows)} | {self.method: self._success}
        found = pd.concat(
            segments.uplifts(held, path.rows["phase"], draws).assign(method=method)
            for method, draws in by_method.items()
        )
        labels = {name: segments.attribute_label(self.table, name) for name in held}
        found = found.sort_values("attribute", key=lambda names: names.map(list(held).index), kind="stable")
        return self._discreet(found.assign(label=found["attribute"].map(labels)))

    def segments(self, *by: str) -> pd.DataFrame:
        """The mean forecast `rate` for each value of the columns `by`: by default, area by kind of product."""
        by = by or self.segment_columns
        if not by:
            raise UnsupportedError("This needs a `therapeutic_area` or a `product_type` column.")
        return self._discreet(segments.segment_rates(self._clinical.holdings.described, self._success, by))

    @property
    def segment_columns(self) -> tuple[str, ...]:
        """What `segments` groups by unless it is told."""
        return tuple(segments.segment_columns(self.holdings.described))

    def cost_effects(self) -> pd.DataFrame:
        """Approvals and the cost of a launch under the table's entering rates, beside the literature's."""
        if lacking := [phase for phase in PHASES if phase not in self.entering_rates]:
            raise UnsupportedError(
                "The cost of a launch needs the success rates of projects that enter each phase, and the table's dates "
                f"do not show them for phase {', '.join(lacking)}. The rates of running projects cannot stand in."
            )
        return costs.cost_effects(self.settings, {self.method: self.entering_rates}, self.table.source.phase3_ends_at)

    def cached[T](self, function: Callable[[Experiment, str], T]) -> T:
        """A result for the table's own projects, under the settings and the day that a forecast depends on."""
        # A table without dates takes today's, and its fingerprint leaves out the names that a forecast repeats.
        occasion = valuation_day(self.table, self.settings, is_list=False), self.table.source
        return self.experiment.cached(function, repr(occasion), uses=_USES)

    @cached_property
    def _totals(self) -> Totals:
        return self.cached(_totals)

    @cached_property
    def _clinical(self) -> LaunchPath:
        return self.path.take(self.rows["phase"].isin(PHASES))

    @cached_property
    def _success(self) -> NDArray:
        return self.scorer.chances(self._clinical.rows)

    def _discreet(self, groups: pd.DataFrame) -> pd.DataFrame:
        """A mean of very few projects would give away their forecasts, where the book is to hold none."""
        shown = (
            groups if self.settings.show_projects else groups[groups["n"].fillna(FEWEST_ANONYMOUS) >= FEWEST_ANONYMOUS]
        )
        if shown.empty:
            raise UnsupportedError(_TOO_SMALL)
        return shown.reset_index(drop=True)


def _totals(experiment: Experiment, _: str) -> Totals:
    pipeline = Pipeline(experiment)
    return Totals.of(LaunchPath(pipeline.holdings, pipeline.scorer, is_list=False), pipeline.paper)
