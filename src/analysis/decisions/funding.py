"""What to fund, when all that remains to be spent must fit a budget."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.contents import Contents
from analysis.decisions.allocation import Allocation
from analysis.decisions.knapsack import alike
from analysis.decisions.plan import Plan
from analysis.decisions.spending import spending_by_year
from analysis.decisions.valuation import Valuation
from analysis.errors import InputError
from analysis.forecast.scorer import N_DRAWS
from analysis.settings import Settings
from analysis.settings.decisions import millions

EXAMPLE_SHARE = 0.5  # of all expected spending, where no budget is given
N_BUDGETS = 21
_DRAWS = slice(None, None, N_DRAWS // 100)  # a hundred, from all chains
_TOTAL = 0  # among the years that have a limit, this stands for all of them together
# The plan itself is always solved exactly. Its variants are too, while the projects are few.
_FEW, _TOLERANCE = 60, 0.005


class Funding(Contents):
    """The projects with the most rNPV within the budgets; or, if none has a value, with the most expected approvals.

    Args:
        budget: As the setting of that name, and so is `annual_budget`. Without either, half of all spending is tried.
    """

    def __init__(self, valuation: Valuation, budget: Any = None, annual_budget: Any = None) -> None:
        self.valuation, self.path = valuation, valuation.path
        self._given = Settings.parse({"budget": budget, "annual_budget": annual_budget})
        self.by_value = bool(valuation.valued.any())
        self._tolerance = _TOLERANCE if len(self.path) > _FEW else 0.0

    @cached_property
    def plan(self) -> Plan:
        """What to fund and what to cut."""
        problem, limits = self.allocation, self._limits
        best = problem.solve()
        projects = self.valuation.names.assign(
            p_stage=self.valuation.p_stage,
            p_approval=problem.approvals,
            ranked=self.path.ranked,
            cost=self._yearly.sum(axis="columns"),
            gain=problem.gains,
            must_fund=problem.forced,
            funded=best.funded,
            reason=self._reasons(best.funded),
            unit=self.valuation.unit,
        )
        annual = {year: limit for year, limit in limits.items() if year != _TOTAL}
        is_example = self._given.budget is None and self._given.annual_budget is None
        return Plan(
            projects, limits.get(_TOTAL), annual, self.valuation.unit, self.by_value, is_example, best.shortfall
        )

    @cached_property
    def allocation(self) -> Allocation:
        """The problem that the plan solves, as arrays."""
        approvals, limits = self.valuation.terms.approval, self._limits
        spending = self._yearly.T.reindex(list(limits), fill_value=0.0).T
        if _TOTAL in limits:
            spending[_TOTAL] = self._yearly.sum(axis="columns")
        gains = self.valuation.rnpv if self.by_value else approvals
        problem = Allocation(gains, approvals, spending.to_numpy(), np.array([*limits.values()]), self._forced)
        for year in spending.columns[problem.exceeded(problem.forced)]:
            name, when = ("budget", "") if year == _TOTAL else ("annual_budget", f" in {year}")
            needed = spending[year][problem.forced].sum()
            raise InputError(
                f"The assets marked `must_fund` are expected to spend {needed:,.6g}{when}, "
                f"and `{name}` allows {limits[year]:,.6g} ({self.valuation.unit}). Raise it, or mark fewer."
            )
        return problem

    def spending(self) -> pd.DataFrame:
        """Expected spending in each calendar `year`, on `all` projects and on those `funded`, with any `limit`."""
        sums = {"all": self._yearly.sum(), "funded": self._yearly[self._funded].sum()}
        years = pd.DataFrame(sums).assign(limit=pd.Series(self.plan.annual_budget, dtype=float), unit=self.plan.unit)
        return years[years["all"].cumsum() - years["all"] < years["all"].sum()].reset_index(names="year")

    def frontier(self) -> pd.DataFrame:
        """The best `gain` with all limits times `scale`, from the must-funds alone to all that is worth funding.

        `budget` is the limit on all spending, or else the highest on a year's. `chosen` marks the plan's.
        """
        problem = self.allocation
        least, most = problem.scale_for(problem.forced), problem.scale_for(problem.forced | ~(problem.gains <= 0))
        budget, best, found = self._limits.get(_TOTAL, problem.limits.max()), problem.forced, []
        for scale in np.union1d(np.linspace(least, most, N_BUDGETS), 1):
            varied = replace(problem, limits=problem.limits * scale)
            funded = self._funded if scale == 1 else varied.solve(self._tolerance).funded
            best = max(funded, funded if scale == 1 else best, key=problem.gain)  # a smaller budget's plan fits too
            found.append((scale, scale * budget, best.sum(), self._yearly[best].sum().sum(), problem.gain(best)))
        frame = pd.DataFrame(found, columns=["scale", "budget", "funded", "cost", "gain"])
        return frame.assign(chosen=frame["scale"] == 1, unit=self.plan.unit)

    def must_fund_costs(self) -> pd.DataFrame:
        """For each must-fund, the gain `forgone` by forcing it in, given the others. 0 if it would be chosen anyway."""
        problem, forgone = self.allocation, []
        for position in np.flatnonzero(problem.forced):
            freed = replace(problem, forced=problem.forced & (np.arange(len(self.path)) != position))
            forgone.append(max(problem.gain(freed.solve(self._tolerance).funded) - problem.gain(self._funded), 0))
        return self.plan.projects[problem.forced].assign(forgone=np.array(forgone, dtype=float))

    def survival(self) -> pd.DataFrame:
        """The plan's projects, with the share of draws of the chances in which the choice on each `survives`.

        Each draw values the projects anew, and the best plan is found again. What they are expected to spend stays.
        """
        problem, funded = self.allocation, self._funded
        approvals = np.hstack([block.chance_draws[_DRAWS].prod(axis=-1) for block in self.path.blocks()])
        gains = self.valuation.rnpv_draws[_DRAWS] if self.by_value else approvals
        plans = []
        for drawn in (replace(problem, gains=g, approvals=a) for g, a in zip(gains, approvals, strict=True)):
            plans.append(max(drawn.solve(_TOLERANCE).funded, funded, key=drawn.gain))
        # Among projects that are alike the solver takes the earlier, which is no merit of theirs.
        share = pd.Series(np.mean(plans, axis=0)).groupby(self._kinds).transform("mean")
        return self.plan.projects.assign(survives=share.where(funded, 1 - share))

    def launches(self) -> pd.DataFrame:
        """Launches by calendar year in the same futures, with `all` projects and with those `funded`."""
        paths = {"all": self.path} | ({"funded": self.path.take(self._funded)} if self._funded.any() else {})
        found = pd.concat({name: path.launches_by_year() for name, path in paths.items()}, names=["projects"])
        return found.reset_index("projects").reset_index(drop=True)

    @property
    def _funded(self) -> NDArray:
        return self.plan.projects["funded"].to_numpy()

    @cached_property
    def _forced(self) -> NDArray:
        marks = self.path.holdings.inputs.reindex(columns=["must_fund"])["must_fund"]
        return marks.astype("boolean").to_numpy(bool, na_value=False)

    @cached_property
    def _yearly(self) -> pd.DataFrame:
        return spending_by_year(self.valuation.terms, self.valuation.as_of)

    @cached_property
    def _limits(self) -> dict[int, float]:
        budget, annual, years = self._given.budget, self._given.annual_budget, self._yearly.columns
        if budget is None and annual is None:
            cost = self._yearly.sum(axis="columns")
            return {_TOTAL: float(max(EXAMPLE_SHARE * cost.sum(), cost[self._forced].sum()))}
        given = {} if annual is None else annual if isinstance(annual, dict) else dict.fromkeys(years, annual)
        if past := [year for year in given if year < years[0]]:
            raise InputError(f"Setting 'annual_budget' names {past[0]}, but time runs from {self.path.as_of:%Y-%m-%d}.")
        amounts = ({} if budget is None else {_TOTAL: budget}) | dict(sorted(given.items()))
        return {int(year): millions(amount, self.valuation.unit) for year, amount in amounts.items()}

    @cached_property
    def _kinds(self) -> NDArray:
        problem = self.allocation
        return alike(np.nan_to_num(problem.gains), problem.approvals, problem.spending, problem.forced)

    def _reasons(self, funded: NDArray) -> NDArray:
        problem = self.allocation
        reasons = {
            "must fund": problem.forced,
            "no value, but it fits what is left": funded & np.isnan(problem.gains),
            "": funded,
            "loses money" if self.by_value else "cannot launch": problem.gains <= 0,
            "no sales or value given": np.isnan(problem.gains),
            "ties with a funded project": np.isin(self._kinds, self._kinds[funded]),
        }
        return np.select(list(reasons.values()), list(reasons), "does not fit")
