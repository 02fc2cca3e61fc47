"""The forecast for a table's on-going projects, and what it adds up to."""

from dataclasses import dataclass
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
from analysis.forecast import costs, segments
from analysis.forecast.accuracy import Accuracy
from analysis.forecast.analogues import describing_columns
from analysis.forecast.intervals import bounds, summary
from analysis.forecast.listing import listing
from analysis.forecast.literature import OVERALL, literature_rates
from analysis.forecast.path import LaunchPath
from analysis.forecast.scorer import N_DRAWS, Scorer
from analysis.forecast.timing import valuation_day
from analysis.settings.history import HistorySettings

_USES = (
    *HistorySettings.model_fields,
    *("phases", "bart_engine", "seed", "review_success", "stage_years", "valuation_date", "known_at"),
)


@dataclass(frozen=True)
class _Digest:
    """What most results need of the draws, which are too large to cache.

    Attributes:
        rates: Draws of each phase's mean chance, like `paper_rates`.
        launches: The number in each future.
    """

    summary: pd.DataFrame
    forecast: pd.DataFrame
    rates: dict[str, NDArray]
    paper_rates: dict[str, NDArray]
    launches: NDArray


class Pipeline(Contents):
    """Forecasts for the on-going projects. Nothing is fitted until it is asked for.

    Attributes:
        scorer: The default forecast.
        paper: The paper's method alone.
        accuracy: How far each has been tested.
    """

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.table, self.settings = experiment, experiment.table, experiment.settings
        self.scorer = Scorer(experiment)
        self.paper = Scorer(experiment, "paper")
        self.accuracy = Accuracy(self.scorer)

    @cached_property
    def holdings(self) -> Holdings:
        """The projects that are on-going in the chosen phases. Filed ones go with phase III."""
        holdings = Holdings.of(self.table)
        holdings = holdings.take(holdings.rows["phase"].replace(FILED, PHASES[-1]).isin(self.settings.phases))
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
        return LaunchPath(self.holdings, self.scorer, is_list=False, summarise=lambda: self._digest.summary)

    def path_of(self, assets: str | PathLike | pd.DataFrame) -> LaunchPath:
        """The path to launch of a list of assets: a file or a DataFrame."""
        source = assets if isinstance(assets, pd.DataFrame) else Path(assets)
        return LaunchPath(read_assets(source, self.settings, self.table), self.scorer, is_list=True)

    @cached_property
    def subject(self) -> LaunchPath:
        """The path of the list that the setting `assets` names, or else the table's own."""
        return self.path_of(self.settings.assets) if self.settings.assets else self.path

    def describe(self, path: LaunchPath) -> pd.DataFrame:
        """A row for each project of `path`. docs/forecasts.md lists the columns."""
        if not path.is_list and path is self.path:
            return self._digest.forecast.copy()
        return listing(path, np.concatenate([self._paper_draws(b).mean(axis=0, dtype=float) for b in path.blocks()]))

    def forecast(self) -> pd.DataFrame:
        """The same for the table's own projects."""
        return self.describe(self.path)

    @cached_property
    def methods(self) -> dict[str, str]:
        """For each phase with on-going projects, what its chances rest on."""
        return {phase: self.scorer.bases[phase] for phase in PHASES if (self.rows["phase"] == phase).any()}

    @property
    def method(self) -> str:
        """The method that forecasts the most projects."""
        return str(self.forecast()["method"].mode()[0])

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
        phases = self.forecast().groupby("phase")
        plain = phases.agg(
            n=("phase", "size"), base=("p_base", "first"), n_base=("n_base", "first"), benchmark=("p_benchmark", "mean")
        )
        entering = self.entering_rates
        found = [
            {"phase": phase, "method": method}
            | summary(self._digest.rates[phase], "rate")
            | summary(entering.get(phase, [np.nan]), "entering", prefix="entering_")
            | summary(self._digest.paper_rates[phase], "paper", prefix="paper_")
            for phase, method in self.methods.items()
        ]
        if not found:
            raise UnsupportedError("Every on-going project has been filed, so no phase has a rate to forecast.")
        if len(found) == len(entering) == len(PHASES):
            overall = np.prod(list(entering.values()), axis=0)
            both = summary(overall, "rate") | summary(overall, "entering", prefix="entering_")
            found.append({"phase": OVERALL, "method": self.method} | both)
        published = literature_rates(self.table.source.phase3_ends_at)
        published.columns = ["literature", "literature_low", "literature_high"]
        return pd.DataFrame(found).join(plain.astype({"n": "Int64"}), on="phase").join(published, on="phase")

    def approvals(self) -> dict[str, float]:
        """How many of the on-going projects will be approved: `expected`, with 95% bounds that include their luck."""
        low, high = np.round(bounds(self._digest.launches))
        return {"expected": float(self.forecast()["p_approval"].sum()), "low": float(low), "high": float(high)}

    def uplifts(self) -> pd.DataFrame:
        """By how many `points` projects with each yes/no `attribute` are forecast above their phase, by `method`."""
        path = self._clinical
        held = segments.attributes(path)
        by_method = {"paper": self._paper_draws(path)} | {self.method: self._success}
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

    @cached_property
    def _digest(self) -> _Digest:
        return self.experiment.cached(_digest, valuation_day(self.table, self.settings, is_list=False), uses=_USES)

    @cached_property
    def _clinical(self) -> LaunchPath:
        return self.path.take(self.rows["phase"].isin(PHASES))

    @cached_property
    def _success(self) -> NDArray:
        return self.scorer.chances(self._clinical.rows)

    def _paper_draws(self, path: LaunchPath) -> NDArray:
        return self.paper.chances(path.rows)

    def _discreet(self, groups: pd.DataFrame) -> pd.DataFrame:
        """A mean of very few projects would give away their forecasts, where the book is to hold none."""
        shown = groups if self.settings.show_projects else groups[groups["n"] >= FEWEST_ANONYMOUS]
        if shown.empty:
            raise UnsupportedError("Each group is so small that it would show single projects.")
        return shown.reset_index(drop=True)


def _digest(experiment: Experiment, _: pd.Timestamp) -> _Digest:
    """One pass over the draws, a block at a time. The day is in the key, as a table without dates takes today's."""
    pipeline = Pipeline(experiment)
    summaries, papers, sums, launches = [], [], np.zeros((2, N_DRAWS, len(PHASES))), np.zeros(N_DRAWS)
    path = LaunchPath(pipeline.holdings, pipeline.scorer, is_list=False)
    for block in path.blocks():
        paper, in_phase = pipeline._paper_draws(block), block.stage[:, None] == np.arange(len(PHASES))
        summaries.append(block.summarise_draws())
        papers.append(paper.mean(axis=0, dtype=float))
        sums += [(block.model_draws[..., :-1] * in_phase).sum(axis=1, dtype=float), paper @ in_phase.astype(float)]
        launches += block.futures(N_DRAWS).launched.sum(axis=1)
    path.summary = pd.concat(summaries, ignore_index=True)
    counts = np.bincount(path.stage, minlength=len(PHASES))
    ours, theirs = ({phase: s[:, i] / counts[i] for i, phase in enumerate(PHASES) if counts[i]} for s in sums)
    return _Digest(path.summary, listing(path, np.concatenate(papers)), ours, theirs, launches)
