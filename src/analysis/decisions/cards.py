"""Cards with the present values that a page needs in order to follow a slider."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.decisions import worth
from analysis.decisions.inputs import defaults, own_sales, terms_of
from analysis.decisions.terms import Terms
from analysis.errors import UnsupportedError
from analysis.forecast.cards import Cards
from analysis.forecast.path import LaunchPath

DELAYS = np.arange(0, 5.01, 0.5)  # years


class ValuedCards(Cards):
    """rNPV is `present_profit` times every chance, less each stage's `present_cost` times the chance of reaching it.

    Profits are in proportion to sales. A delay to the launch discounts them further, and leaves the costs in place.
    """

    def projects(self) -> pd.DataFrame:
        if (terms := self._terms) is None:
            return super().projects()
        sales = np.where(np.isnan(terms.value), terms.peak_sales, np.nan)
        return (
            super().projects().assign(present_profit=worth.present_profit(terms), peak_sales=sales, value=terms.value)
        )

    def stages(self) -> pd.DataFrame:
        if (terms := self._terms) is None:
            return super().stages()
        ahead = self.path.ahead
        return super().stages().assign(cost=terms.cost[ahead], present_cost=worth.present_costs(terms)[ahead])

    def facts(self) -> dict[str, Any]:
        discounts = np.ones(len(DELAYS)) if self._terms is None else self._terms.discount(DELAYS)
        delays = [{"years": years, "discount": discount} for years, discount in zip(DELAYS, discounts, strict=True)]
        facts: dict[str, Any] = super().facts() | {"delays": delays, "unit": self.path.holdings.unit}
        if self._terms is not None:
            rates = (
                f"discounted at {100 * self._terms.discount_rate:.4g}%, with tax at {100 * self._terms.tax_rate:.4g}%"
            )
            facts["source"] += f" Money is in {facts['unit']}, {rates}."
        return facts

    def notes(self, with_table_rows: bool = True) -> list[str]:
        return super().notes(with_table_rows) + why_unvalued(self.path)

    def defaults(self) -> pd.DataFrame:
        """Each input to the values that the assets do not give. Empty if none is valued."""
        return pd.DataFrame() if self._terms is None else defaults(self.path)

    @cached_property
    def _terms(self) -> Terms | None:
        return terms_of(self.path) if _has_sales(self.path) and not why_unvalued(self.path) else None


def why_unvalued(path: LaunchPath) -> list[str]:
    """The reason, if projects that give their sales get no rNPV. Their odds stand without it."""
    try:
        if _has_sales(path):
            terms_of(path)
    except UnsupportedError as error:
        return [f"There is no rNPV. {error}"]
    return []


def _has_sales(path: LaunchPath) -> bool:
    return bool(own_sales(path)[["peak_sales", "value"]].notna().any(axis=None))
