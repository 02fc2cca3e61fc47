"""The reader's portfolio: what it is worth, and what to fund of it."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.data import schema
from analysis.decisions import backtest, ledger
from analysis.decisions.funding import Funding
from analysis.decisions.inputs import check_amounts
from analysis.decisions.plan import Plan
from analysis.decisions.valuation import Valuation
from analysis.errors import UnsupportedError
from analysis.forecast.lineup import GROUPS, Lineup
from analysis.validation.forward import HIST, OURS

MOST_UNNAMED = 200  # projects. A table with no more than this may be one company's own.
NOT_NAMED = "No portfolio is named, and a whole industry has no budget. Give `assets`, or name a `portfolio`."


class Portfolio(Lineup):
    """The projects that the settings `assets` and `portfolio` name, with their value and their funding."""

    @cached_property
    def valuation(self) -> Valuation:
        """What each project is worth."""
        return Valuation(self.path)

    def valuation_of(self, project: str | None = None) -> Valuation:
        """The same for one project, by its ID or drug; or else for the portfolio's most valuable."""
        self.listing()  # refuses if single projects are not to be shown
        if project is not None:
            return Valuation(self.pipeline.subject.take([self.position_of(project)]))
        return self.valuation.take([int(np.nan_to_num(self.valuation.rnpv, nan=-np.inf).argmax())])

    def ledger(self) -> dict[str, pd.DataFrame]:
        """The valuation as the sheets of a workbook, with live formulas."""
        return ledger.sheets(self.valuation)

    @property
    def is_planned(self) -> bool:
        """Whether one budget could cover it. An area or a pipeline that nobody named is a whole industry's."""
        if self.is_named or (not self.names and len(self.positions) <= MOST_UNNAMED):
            return True
        return "company" in self.rows and self.settings.show_projects

    def fund(self, budget: Any = None, annual_budget: Any = None) -> Funding:
        """The best plan within these limits, and how it would differ with other budgets or chances."""
        if not self.is_planned:
            raise UnsupportedError(NOT_NAMED)
        return Funding(self.valuation, budget, annual_budget)

    @cached_property
    def funding(self) -> Funding:
        """The same within the settings' limits."""
        return self.fund(self.settings.budget, self.settings.annual_budget)

    @property
    def plan(self) -> Plan:
        """What to fund within the budgets."""
        return self.funding.plan

    @property
    def phases(self) -> list[str]:
        """The clinical phases that its projects are in."""
        return [phase for phase in schema.PHASES if (self.rows["phase"] == phase).any()]

    def check_settings(self) -> None:
        """Also refuse a budget or a deal that cannot be set against the projects' money."""
        super().check_settings()
        with suppress(UnsupportedError):  # with no project on-going, the chapters say so
            check_amounts(self.path)

    def against_hist(self) -> pd.DataFrame:
        """How many more phases its past projects would have passed, had the forecast and not HIST chosen half."""
        scorer, found = self.pipeline.scorer, []
        for phase, cohorts in self._past_projects().groupby("phase"):
            forecast = cohorts.dropna(subset=[OURS, HIST])
            if scorer.is_ranked(str(phase)) and len(forecast) > 1:
                found.append({"phase": phase} | backtest.against(forecast, OURS, HIST, self.settings.seed))
        if not found:
            raise UnsupportedError("The forward test holds no projects of this portfolio in a phase that is ranked.")
        return pd.DataFrame(found)

    def _past_projects(self) -> pd.DataFrame:
        """The forward test's rows for its companies and areas. Today's projects alone would be the survivors."""
        rows, wanted = self.table.rows, [name.casefold() for name in self.names]
        groups = [schema.members(rows[name]).str.casefold() for name in GROUPS if name in rows]
        if self.is_list or not set(wanted) <= set().union(*map(set, groups)):
            raise UnsupportedError("A list of assets has no past to test on. The forward test is the whole table's.")
        past = self.pipeline.accuracy.forward.predictions
        past = past[past.get("trial_running", pd.Series(True, past.index)).fillna(True)]  # an idle one is easy to call
        if not wanted:
            return past
        held = pd.concat(groups).isin(wanted)
        return past[past["project_id"].isin(rows.loc[held.index[held], "project_id"])]
