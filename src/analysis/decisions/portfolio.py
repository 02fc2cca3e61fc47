"""A company, an area or a list of projects: when its approvals will come, and what to fund."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.decisions import funding
from analysis.errors import UnsupportedError
from analysis.forecast import stage_costs
from analysis.forecast.lineup import Lineup

DEFAULT_SHARE = 0.5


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


class Portfolio(Lineup):
    """The projects that the settings `assets` and `portfolio` name, and what to fund of them."""

    @cached_property
    def plan(self) -> Plan:
        """The projects whose current phases fit the budget with the greatest expected gain."""
        now = np.arange(len(self.path)), self.path.stage
        projects = self.forecast().assign(cost=self.path.cost[now])
        own = None if np.isnan(self.path.own_costs[now]).all() else pd.Series(self.path.own_costs[now])
        values = stage_costs.named_numbers(self.path.holdings.inputs, self.settings, "value_column")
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
