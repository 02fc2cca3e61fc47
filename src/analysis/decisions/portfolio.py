"""A company, an area or a list of projects: when its approvals will come, and what to fund."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.cohorts import last_day
from analysis.data.schema import PHASES
from analysis.decisions import funding
from analysis.errors import InputError, UnsupportedError
from analysis.experiment import seed_for
from analysis.forecast import approvals, stage_costs
from analysis.forecast.asset import Asset
from analysis.forecast.outlook import Outlook
from analysis.forecast.pipeline import Pipeline
from analysis.forecast.what_if import parse_changes, what_if
from analysis.settings import suggest
from analysis.settings.base import listed

GROUPS = ("company", "therapeutic_area")
DEFAULT_SHARE = 0.5
HIDDEN = "The setting `show_projects` is off, so no single project is shown."


@dataclass(frozen=True)
class Plan:
    """What to fund. `projects` has each one's `cost`, its `gain` and whether it is `funded`.

    `gain` is the probability of approval, times the project's value if `by_value`. `shortfall` is the most by which
    another plan could gain more: 0 unless the solver ran out of time. `guessed` counts the projects that took a
    typical cost or value for want of their own.
    """

    projects: pd.DataFrame
    budget: float
    by_value: bool
    own_costs: bool
    shortfall: float
    guessed: int

    @property
    def kept(self) -> float:
        """The funded projects' share of the gain of all."""
        return float(
            self.projects["gain"].where(self.projects["funded"]).sum() / (self.projects["gain"].sum() or np.nan)
        )

    def _repr_html_(self) -> str:
        return self.by_phase().to_html(index=False, float_format="{:,.1f}".format)

    def by_phase(self) -> pd.DataFrame:
        """The number of `projects` and of those `funded`, with their `cost` and `gain` and the `gain_forgone`."""
        funded, gain = self.projects["funded"], self.projects["gain"]
        parts = {"projects": 1, "funded": funded, "cost": self.projects["cost"] * funded, "gain": gain * funded}
        return (
            pd.DataFrame(parts | {"gain_forgone": gain * ~funded}).groupby(self.projects["phase"]).sum().reset_index()
        )


class Portfolio(Contents):
    """The on-going projects that the setting `portfolio` names."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.table, self.settings = pipeline, pipeline.table, pipeline.settings

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The companies, areas or projects that make it up; none if it is the whole pipeline."""
        given = self.settings.portfolio
        if isinstance(given, str):  # a name may hold a comma
            given = (given,) if given.casefold() in self._holders.index else tuple(listed(given))
        if given:
            return given
        rows = self.pipeline.rows
        usable = GROUPS if self.settings.show_projects else GROUPS[1:]
        groups = (schema.members(rows[name]) for name in usable if name in rows)
        return next(((str(values.mode()[0]),) for values in groups if len(values)), ())

    @property
    def title(self) -> str:
        """What to call it in a sentence."""
        areas = set(schema.members(self.pipeline.rows.get(GROUPS[1], pd.Series(dtype="str"))).str.casefold())
        sayable = self.settings.show_projects or all(name.casefold() in areas for name in self.names)
        if not self.names:
            return "the whole pipeline"
        return " and ".join(self.names) if sayable and len(self.names) <= 2 else "the chosen portfolio"

    @cached_property
    def positions(self) -> NDArray:
        """Where its projects stand in the pipeline's rows."""
        if not self.names:
            return np.arange(len(self.pipeline.rows))
        for name in self.names:
            if name.casefold() not in self._holders.index:
                hint = suggest(name, list(self._holders["name"].unique()))
                raise InputError(
                    f"Setting 'portfolio': no on-going project has the company, area or ID {name!r}.{hint}"
                )
        return np.unique(self._holders.loc[[name.casefold() for name in self.names], "position"])

    @property
    def rows(self) -> pd.DataFrame:
        """Its rows of the project table."""
        return self.pipeline.rows.iloc[self.positions]

    def forecast(self) -> pd.DataFrame:
        """Its rows of the pipeline's forecast."""
        return self.pipeline.forecast().iloc[self.positions]

    def listing(self) -> pd.DataFrame:
        """The whole pipeline's forecast, for a book that may show single projects."""
        if not self.settings.show_projects:
            raise UnsupportedError(HIDDEN)
        return self.pipeline.forecast()

    def asset(self, project: str | None = None) -> Asset:
        """One on-going project: the one named here or in the settings, or else the portfolio's likeliest approval."""
        if not self.settings.show_projects:
            raise UnsupportedError(HIDDEN)
        project = project or self.settings.project
        if project is None:
            return Asset(self.pipeline, int(self.forecast()["p_approval"].idxmax()))
        return Asset(self.pipeline, self._position(project))

    def check_settings(self) -> None:
        """Refuse a setting that names something which the table lacks. Nothing is fitted."""
        with suppress(UnsupportedError):  # with no project on-going, the chapters say so
            if self.settings.project is not None:
                self._position(self.settings.project)
            parse_changes(self.pipeline, self.settings.what_if)
            stage_costs.own_costs(self.rows, self.settings)
            stage_costs.named_numbers(self.rows, self.settings, "value_column")

    def what_if(self, changes: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Its mean forecast under each combination of `changes`, or of the setting `what_if`."""
        return what_if(self.pipeline, self.rows, changes or self.settings.what_if)

    @cached_property
    def durations(self) -> dict[str, approvals.Duration]:
        """How long each stage takes when it is passed."""
        return approvals.durations(self.table, self.settings)

    def approvals_by_year(self) -> pd.DataFrame:
        """Approvals in each year ahead and up to its end, if every project is funded to the end."""
        return self._approvals_by_year.copy()

    def stages(self) -> pd.DataFrame:
        """Each stage's median `years` and `cost`, the `projects` expected in it from now on, and their `spend`."""
        entering = self._outlook.entering.sum(axis=0)
        phases, found = self.rows["phase"], []
        for phase, later in zip(PHASES, entering, strict=True):
            typical = self._costs[self.pipeline.rows["phase"] == phase].median()
            cost = self.settings.stage_cost[phase] if np.isnan(typical) else typical
            current = self._costs.iloc[self.positions][phases == phase]
            found.append((phase, cost, len(current) + later, current.sum() + later * cost))
        filings, cost = (
            self.forecast()["p_approval"].sum() / self.settings.review_success,
            self.settings.stage_cost["review"],
        )
        found.append(("review", cost, filings, filings * cost))
        frame = pd.DataFrame(found, columns=["stage", "cost", "projects", "spend"])
        years = {name: float(stage.quantile(0.5)) for name, stage in self.durations.items()}
        return frame.assign(years=frame["stage"].map(years))

    @cached_property
    def plan(self) -> Plan:
        """The projects whose current phases fit the budget with the greatest expected gain."""
        projects = self.forecast().assign(cost=self._costs)
        own = stage_costs.own_costs(self.rows, self.settings)
        values = stage_costs.named_numbers(self.rows, self.settings, "value_column")
        if values is not None and values.isna().all():
            values = None
        gain = projects["p_approval"] * (1 if values is None else values.fillna(values.median()))
        budget = self.settings.budget or DEFAULT_SHARE * projects["cost"].sum()
        choice = funding.choose(gain.to_numpy(), projects["cost"].to_numpy(), budget)
        return Plan(
            projects.assign(gain=gain, funded=choice.funded).reset_index(drop=True),
            float(budget),
            by_value=values is not None,
            own_costs=own is not None,
            shortfall=choice.shortfall,
            guessed=int(
                pd.DataFrame(dict(enumerate(c for c in (own, values) if c is not None))).isna().any(axis=1).sum()
            ),
        )

    def against_hist(self) -> pd.DataFrame:
        """How many more phases the forward test's cohort would have passed, had half of it been funded by the model."""
        predictions, bases = self.pipeline.accuracy.forward.predictions, self.pipeline.methods
        found = [
            funding.against_hist(cohort, bases[phase], DEFAULT_SHARE, self.settings)
            for phase, cohort in predictions.groupby("phase")
            if bases.get(phase) in cohort and cohort[bases[phase]].notna().all()
        ]
        if not found:
            raise UnsupportedError("The forward test has no cohort for the models that forecast these phases.")
        return pd.DataFrame(found)

    def _position(self, project: str) -> int:
        ids = self.pipeline.rows["project_id"]
        if not (ids == project).any():
            known = (self.table.rows["project_id"] == project).any()
            why = (
                "is not on-going in a chosen phase." if known else f"is not in the table.{suggest(project, list(ids))}"
            )
            raise InputError(f"Project {project!r} {why}")
        return int((ids == project).idxmax())

    @cached_property
    def _outlook(self) -> Outlook:
        return self.pipeline.scorer.outlook(self.rows)

    @cached_property
    def _approvals_by_year(self) -> pd.DataFrame:
        rng = np.random.default_rng(seed_for(self.settings.seed, "approvals by year"))
        return approvals.approvals_by_year(self.rows, self._outlook.approval, self.durations, last_day(self.table), rng)

    @cached_property
    def _costs(self) -> pd.Series:
        return stage_costs.phase_costs(self.pipeline.rows, self.settings)

    @cached_property
    def _holders(self) -> pd.DataFrame:
        """Each `name` that a portfolio may be given, under its lower-case spelling, with a row's `position`."""
        rows = self.pipeline.rows
        names = pd.concat([rows["project_id"], *(schema.members(rows[name]) for name in GROUPS if name in rows)])
        return pd.DataFrame({"name": names.array, "position": names.index}, index=names.str.casefold().array)
