"""What the projects on a path to launch are worth."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.contents import Contents
from analysis.data.schema import PHASES
from analysis.decisions import deals, worth
from analysis.decisions.cash_flows import COST, cash_flows
from analysis.decisions.inputs import defaults, inputs_of
from analysis.decisions.sensitivity import tornado
from analysis.decisions.terms import Terms
from analysis.errors import UnsupportedError
from analysis.forecast import stages
from analysis.forecast.futures import calendar_year
from analysis.forecast.intervals import bounds
from analysis.forecast.path import LaunchPath
from analysis.settings.decisions import Deal, millions

NO_VALUES = "No asset has `peak_sales` or a `value`. Give a list that has them as `assets`."
_NO_RANKING = "Where the model offers no ranking, only costs, timing, sales and overrides tell projects apart."
_CONDITIONAL = "A project that lingers for ever launches nothing, so launches and values may be too high."
_NO_REVIEW = "Here phase III includes the review, so the review's cost falls on the day of approval."
_MOST_NAMED = 6


class Valuation(Contents):
    """Risk-adjusted net present values. All money is in `unit`, and time runs from `as_of`."""

    def __init__(self, path: LaunchPath) -> None:
        self.path, self.settings, self.unit, self.as_of = path, path.settings, path.holdings.unit, path.as_of

    def take(self, positions: NDArray | list[int]) -> Valuation:
        """The valuation of the assets at these positions, or under this mask."""
        return Valuation(self.path.take(positions))

    @cached_property
    def terms(self) -> Terms:
        """All that the values rest on, as arrays."""
        return Terms.of(self.inputs())

    @cached_property
    def rnpv(self) -> NDArray:
        """Each asset's rNPV. NaN where it has neither sales nor a value."""
        return worth.rnpv(self.terms)

    @property
    def valued(self) -> NDArray:
        """A mask of the assets that have an rNPV."""
        return ~np.isnan(self.rnpv)

    @property
    def p_stage(self) -> NDArray:
        """Each asset's chance of passing its current stage."""
        return self.terms.chance[np.arange(len(self.path)), self.path.stage]

    @cached_property
    def names(self) -> pd.DataFrame:
        """Each asset's `project_id`, its `asset` name for a page, its `indication` and its `phase`."""
        described = self.path.holdings.described.reindex(columns=["project_id", "molecule", "indication", "phase"])
        ids, drugs = described["project_id"], described.pop("molecule").astype("str")
        described.insert(1, "asset", drugs.fillna(ids))
        return described

    def inputs(self) -> pd.DataFrame:
        """A row for each asset with all that its value rests on. `Terms.of` reads it."""
        return self.names.join(inputs_of(self.path))

    def defaults(self) -> pd.DataFrame:
        """Each input that stands in for one which the assets do not give."""
        return defaults(self.path)

    def caveats(self) -> list[str]:
        """What a reader must be told about the chances behind the values, in whole sentences."""
        path, found = self.path, []
        if not all(path.scorer.is_ranked(phase) for phase in PHASES[path.stage.min() :]):
            found.append(" ".join([*path.scorer.notes, _NO_RANKING]))
        if path.holdings.unmatched.any():
            names = self.names[path.holdings.unmatched]
            named = ", ".join(names["asset"] + (" in " + names["indication"].astype("str")).fillna(""))
            which = named if self.settings.show_projects and len(names) <= _MOST_NAMED else "some assets"
            found.append(f"A name has no match for {which}. Such an asset gets the base rate, and no rank.")
        if (path.ahead[:, -1] & (path.chance[:, -1] == 1) & (path.years[:, -1] == 0)).any():
            found.append(_NO_REVIEW)
        if path.conditional_on:
            found.append(f"The chances are conditional on {path.conditional_on}. {_CONDITIONAL}")
        return found

    def values(self) -> pd.DataFrame:
        """Each asset's expected `profits` and `costs` today, and its `rnpv` with 95% bounds for the model's doubt.

        `p_loss` is the chance that it does not earn back what is still to be spent. rNPV is 0 if the chance of passing
        the current stage, `p_stage`, is `p_break_even`, or if peak sales are `break_even_sales`.
        """
        terms = self.terms
        low, high = bounds(self.rnpv_draws)
        return self.names.assign(
            p_stage=self.p_stage,
            p_approval=terms.approval,
            launch_year=self.path.launch_year,
            profits=terms.approval * worth.present_profit(terms),
            costs=worth.expected_costs(terms),
            rnpv=self.rnpv,
            low=low,
            high=high,
            p_loss=worth.chance_of_loss(terms),
            p_break_even=worth.break_even(terms, self.path.stage),
            break_even_sales=worth.break_even_sales(terms),
            unit=self.unit,
        )

    def cash_flows(self) -> pd.DataFrame:
        """A line for each remaining stage and year of sales. An asset's `present_value`s add up to its rNPV."""
        lines = cash_flows(self.terms, self.path.ahead)
        stage = pd.Series(np.take(stages.NAMES, lines["number"], mode="clip"))
        line = lines["kind"].mask(lines["kind"] == COST, stage + " cost")
        lines.insert(1, "line", line.mask(line == "sales", "sales, year " + lines["number"].astype(str)))
        lines.insert(4, "year", calendar_year(self.as_of, lines["time"]))
        names = self.names[["project_id", "asset"]].iloc[lines.pop("asset")].reset_index(drop=True)
        return names.join(lines).assign(unit=self.unit)

    def endings(self) -> pd.DataFrame:
        """Each way in which an asset can end, with its `chance` and its `npv`. Their weighted sum is the rNPV."""
        terms, labels = self.terms, np.array([*(f"fails in {name}" for name in stages.NAMES), "launches"])
        chances = worth.ending_chances(terms)
        asset, ending = np.nonzero((chances > 0) & self._require_values()[:, None])
        names = self.names[["project_id", "asset"]].iloc[asset].reset_index(drop=True)
        npv = worth.npv_by_ending(terms)[asset, ending]
        return names.assign(ending=labels[ending], chance=chances[asset, ending], npv=npv, unit=self.unit)

    def futures(self) -> pd.Series:
        """The net present value of all valued assets together, in each simulated future."""
        totals = []
        for block in self.path.take(self._require_values()).blocks():
            npv = worth.npv_by_ending(Valuation(block).terms)
            totals.append(npv[np.arange(len(block)), block.futures().ending].sum(axis=1))
        return pd.Series(np.sum(totals, axis=0), name="npv")

    def tornado(self) -> pd.DataFrame:
        """The total rNPV with one input at a time set lower and higher, the widest swing first."""
        in_doubt = self.path.ahead & ((self.terms.chance < 1) | (self.terms.years > 0))
        found = tornado(self.terms, dict(zip(stages.NAMES, in_doubt.T, strict=True)), self._require_values())
        return found.assign(unit=self.unit)

    def deal(self, deal: Deal | None = None) -> pd.DataFrame:
        """Each asset licensed on its own, on these terms or the setting's: what each side gets."""
        if not (deal := deal or self.settings.deal):
            raise UnsupportedError("No `deal` is given.")
        paid = {str(stage): millions(amount, self.unit) for stage, amount in deal.milestones.items()}
        milestones = np.array([paid.get(stage, 0.0) for stage in stages.STAGES])
        royalties = {millions(sales, self.unit): rate for sales, rate in deal.royalties.items()}
        licence = deals.Licence(millions(deal.upfront, self.unit), milestones * self.path.ahead, royalties)
        shares = self.names.join(deals.split_value(self.terms, licence)).assign(unit=self.unit)
        return shares[self._require_values()]

    @cached_property
    def rnpv_draws(self) -> NDArray:
        """Each asset's rNPV under each draw of the chances, `[draws, assets]`."""
        blocks = self.path.blocks()
        return np.hstack([worth.rnpv(replace(Valuation(b).terms, chance=b.chance_draws)) for b in blocks])

    def _require_values(self) -> NDArray:
        if not self.valued.any():
            raise UnsupportedError(NO_VALUES)
        return self.valued
