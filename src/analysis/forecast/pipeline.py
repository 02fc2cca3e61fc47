"""A forecast for every on-going project, and what those forecasts add up to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.contents import Contents
from analysis.data.schema import PHASES
from analysis.data.visibility import known
from analysis.errors import InputError, UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.forecast import costs, segments
from analysis.forecast.about import about
from analysis.forecast.accuracy import Accuracy
from analysis.forecast.analogues import cautions, describing_columns
from analysis.forecast.approvals import total_approvals
from analysis.forecast.intervals import bounds, summary
from analysis.forecast.literature import OVERALL, literature_rates
from analysis.forecast.outlook import Outlook, Scorer
from analysis.models.baselines import HistoricalRate

DESCRIPTORS = ("molecule", "company", "indication", "therapeutic_area", "mechanism", *segments.KINDS)
DECIMALS = 6  # beyond any meaning, and short of the last digits, which depend on the order of a sum


@dataclass(frozen=True)
class _Digest:
    """What most results need of the draws, which are too large to cache. Rates are draws of each phase's mean."""

    probabilities: pd.DataFrame
    rates: dict[str, NDArray]
    paper_rates: dict[str, NDArray]
    approvals: dict[str, float]


class Pipeline(Contents):
    """Forecasts for the on-going projects. Nothing is fitted until it is asked for.

    Attributes:
        scorer: The default forecast: `phasebook` where the table's history allows, else the paper's method.
        paper: The paper's method alone.
        accuracy: How far each has been tested.
    """

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.table, self.settings = experiment, experiment.table, experiment.settings
        self.scorer = Scorer(experiment, "phasebook", "paper")
        self.paper = Scorer(experiment, "paper")
        self.accuracy = Accuracy(self.scorer)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The projects that are on-going in the chosen phases."""
        rows = self.table.ongoing()
        rows = rows[rows["phase"].isin(self.settings.phases)].reset_index(drop=True)
        if rows.empty:
            raise UnsupportedError("No project is on-going in the chosen phases, so there is nothing to forecast.")
        return rows

    @cached_property
    def methods(self) -> dict[str, str]:
        """For each phase with on-going projects: `phasebook`, `paper`, or `plain rate` if it is too thin to model."""
        return {phase: self.scorer.bases[phase] for phase in sorted(set(self.rows["phase"]))}

    @property
    def method(self) -> str:
        """The method that forecasts the most projects."""
        return str(self.rows["phase"].map(self.methods).mode()[0])

    @cached_property
    def outlook(self) -> Outlook:
        """Posterior draws for `rows`."""
        return self.scorer.outlook(self.rows, self._success)

    @cached_property
    def columns(self) -> list[str]:
        """The table's columns that a model may see."""
        return describing_columns(known(self.table).rows, list(self.table.withheld))

    def forecast(self, assets: pd.DataFrame | None = None) -> pd.DataFrame:
        """A row for each on-going project, or for each of `assets`. docs/forecasts.md lists the columns."""
        if assets is None:
            return self._forecast.copy()
        if assets.empty or not assets["phase"].isin(PHASES).all():
            raise InputError("The assets must be one or more projects, each in phase I, II or III.")
        rows = assets.reset_index(drop=True)
        outlook = self.scorer.outlook(rows)
        return self._describe(rows, self._probabilities(rows, outlook, self._paper_draws(rows, outlook.success)))

    def rates(self) -> pd.DataFrame:
        """For each `phase` and `Overall`, their product: the `n` on-going and their mean forecast by each method.

        `rate` lies between `low` and `high`, `paper` between `paper_low` and `paper_high`. `benchmark` is HIST's mean,
        and `literature` the published studies' mean, between `literature_low` and `literature_high`.
        """
        benchmark = self._forecast.groupby("phase")["p_benchmark"].mean()
        n = self.rows["phase"].value_counts()
        ours, paper = dict(self._digest.rates), dict(self._digest.paper_rates)
        if len(ours) == len(PHASES):
            for rates in (ours, paper):
                rates[OVERALL] = np.prod(list(rates.values()), axis=0)
            benchmark[OVERALL], n[OVERALL] = benchmark.prod(skipna=False), n.sum()
        published = literature_rates(self.table.source.phase3_ends_at)
        return pd.DataFrame(
            {"phase": phase, "n": n[phase], "method": self.methods.get(phase, self.method)}
            | summary(ours[phase], "rate")
            | summary(paper[phase], "paper", prefix="paper_")
            | {"benchmark": benchmark[phase]}
            | dict(zip(("literature", "literature_low", "literature_high"), published.loc[phase], strict=True))
            for phase in ours
        )

    def approvals(self) -> dict[str, float]:
        """How many of the on-going projects will be approved: `expected`, with 95% bounds that include their luck."""
        return dict(self._digest.approvals)

    def uplifts(self) -> pd.DataFrame:
        """By how many `points` projects with each yes/no `attribute` are forecast above their phase, by `method`."""
        held = segments.attributes(self.table, self.rows, self.settings)
        by_method = {"paper": self._paper_success} | {self.method: self._success}
        found = pd.concat(
            segments.uplifts(held, self.rows["phase"], draws).assign(method=method)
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
        return self._discreet(segments.segment_rates(self.rows, self._success, by))

    @property
    def segment_columns(self) -> tuple[str, ...]:
        """What `segments` groups by unless it is told."""
        return tuple(segments.segment_columns(self.rows))

    def cost_effects(self) -> pd.DataFrame:
        """Approvals and the cost of a launch under each method's rates. An empty phase keeps the literature's."""
        rates = {"paper": self._digest.paper_rates} | {self.method: self._digest.rates}
        return costs.cost_effects(self.settings, rates, self.table.source.phase3_ends_at)

    def workbook(self, assets: pd.DataFrame | None = None) -> dict[str, pd.DataFrame]:
        """The forecasts, the rates of the table's own pipeline, the accuracy, and how they were made."""
        sheets = {"Forecasts": self.forecast(assets)}
        phases = sorted(set(sheets["Forecasts"]["phase"]))
        sheets["Rates"] = self.rates() if assets is None else _mean_forecasts(sheets["Forecasts"])
        return sheets | {"Accuracy": self.accuracy.table(phases), "About": about(self.accuracy, phases)}

    @cached_property
    def _forecast(self) -> pd.DataFrame:
        return self._describe(self.rows, self._digest.probabilities)

    @cached_property
    def _digest(self) -> _Digest:
        uses = ("phases", "unphased_stops", "bart_engine", "seed", "review_success")
        return self.experiment.cached(_digest, uses=uses)

    def _digest_draws(self) -> _Digest:
        return _Digest(
            self._probabilities(self.rows, self.outlook, self._paper_success),
            self._rate_draws(self._success),
            self._rate_draws(self._paper_success),
            total_approvals(self.outlook.approval, np.random.default_rng(seed_for(self.settings.seed, "approvals"))),
        )

    @cached_property
    def _success(self) -> NDArray:
        return self.scorer.success(self.rows)

    @cached_property
    def _paper_success(self) -> NDArray:
        return self._paper_draws(self.rows, self._success)

    def _paper_draws(self, rows: pd.DataFrame, default: NDArray) -> NDArray:
        return self.paper.success(rows) if "phasebook" in self.scorer.bases.values() else default

    def _rate_draws(self, draws: NDArray) -> dict[str, NDArray]:
        return {p: draws.mean(axis=1, where=(self.rows["phase"] == p).to_numpy(), dtype=float) for p in self.methods}

    def _discreet(self, groups: pd.DataFrame) -> pd.DataFrame:
        """A mean of very few projects would give away their forecasts, where the book is to hold none."""
        shown = groups if self.settings.show_projects else groups[groups["n"] >= segments.FEWEST_ANONYMOUS]
        if shown.empty:
            raise UnsupportedError("Each group is so small that it would show single projects.")
        return shown.reset_index(drop=True)

    def _probabilities(self, rows: pd.DataFrame, outlook: Outlook, paper: NDArray) -> pd.DataFrame:
        low, high = bounds(outlook.success)
        approval_low, approval_high = bounds(outlook.approval)
        probabilities = {
            "p_success": outlook.success.mean(axis=0, dtype=float),
            "p_low": low,
            "p_high": high,
            "p_approval": outlook.approval.mean(axis=0, dtype=float),
            "p_approval_low": approval_low,
            "p_approval_high": approval_high,
            "p_benchmark": HistoricalRate().fit(self.table.rows).predict_proba(rows)[:, 1],
            "p_paper": paper.mean(axis=0, dtype=float),
        }
        return pd.DataFrame(probabilities).round(DECIMALS)

    def _describe(self, rows: pd.DataFrame, probabilities: pd.DataFrame) -> pd.DataFrame:
        parts = [rows[["project_id", "phase"]], probabilities, rows.filter(DESCRIPTORS)]
        return pd.concat(parts, axis="columns").assign(
            method=rows["phase"].map(self.scorer.bases),
            caution=cautions(self.table, rows, self.columns),
            trained_on="simulated data" if self.table.source.simulated else self.table.source.name,
        )


def _digest(experiment: Experiment) -> _Digest:
    return Pipeline(experiment)._digest_draws()


def _mean_forecasts(forecasts: pd.DataFrame) -> pd.DataFrame:
    means = {"rate": ("p_success", "mean"), "paper": ("p_paper", "mean"), "benchmark": ("p_benchmark", "mean")}
    return forecasts.groupby("phase").agg(n=("phase", "size"), method=("method", "first"), **means).reset_index()
