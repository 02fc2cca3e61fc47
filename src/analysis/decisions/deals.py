"""A licence: the buyer pays an upfront, milestones and royalties, and bears the remaining costs."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.decisions.sales import sales_at_launch
from analysis.decisions.terms import Terms
from analysis.decisions.worth import rnpv


@dataclass(frozen=True)
class Licence:
    """What the buyer pays.

    Attributes:
        milestones: What passing each stage pays, `[n_assets, n_stages]`: 0 for a stage that lies behind.
        royalties: The rate on the part of a year's sales above each threshold, up to the next.
    """

    upfront: float
    milestones: NDArray
    royalties: dict[float, float]


def split_value(terms: Terms, deal: Licence) -> pd.DataFrame:
    """How a deal shares each asset's `rnpv` between `seller` and `buyer`, who are taxed alike.

    `upfront`, `milestones` and `royalties` are expected present values before tax. At the `break_even_upfront` the
    buyer gains nothing, and the seller gets just what keeping the asset is worth.
    """
    payments = pd.DataFrame(
        {
            "upfront": deal.upfront,
            "milestones": (deal.milestones * terms.passed * terms.discount(terms.ends)).sum(axis=-1),
            "royalties": terms.approval * terms.discount(terms.launch) * royalties_at_launch(terms, deal),
        }
    )
    whole, seller = rnpv(terms), payments.sum(axis="columns", skipna=False) * (1 - terms.tax_rate)
    ceiling = rnpv(replace(terms, tax_rate=0.0)) - payments["milestones"] - payments["royalties"]
    return payments.assign(rnpv=whole, seller=seller, buyer=whole - seller, break_even_upfront=ceiling)


def royalties_at_launch(terms: Terms, deal: Licence) -> NDArray:
    """The present value of all royalties on the day of launch. NaN where there are no sales to levy them on."""
    total, rate_below = np.zeros(len(terms.value)), 0.0
    # Marginal tiers: each threshold adds the change of rate to all the sales above it.
    for threshold, rate in sorted(deal.royalties.items()):
        total += (rate - rate_below) * sales_at_launch(terms, above=threshold)
        rate_below = rate
    return total
