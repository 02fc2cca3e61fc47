"""Risk-adjusted net present value: each amount, times the chance that it comes, discounted to today."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analysis.decisions.sales import sales_at_launch
from analysis.decisions.terms import Terms


def present_costs(terms: Terms) -> NDArray:
    """What each stage costs if it is reached: today and after tax, `[n_assets, n_stages]`."""
    return terms.cost * (1 - terms.tax_rate) * terms.discount(terms.midpoints)


def present_profit(terms: Terms) -> NDArray:
    """What all profits are worth if the asset is approved: today and after tax. NaN without sales or a value."""
    at_launch = np.where(np.isnan(terms.value), terms.margin * sales_at_launch(terms), terms.value)
    return at_launch * (1 - terms.tax_rate) * terms.discount(terms.launch)


def expected_costs(terms: Terms) -> NDArray:
    """The present value of each asset's remaining costs, each weighted by the chance of reaching its stage."""
    return (terms.reach * present_costs(terms)).sum(axis=-1)


def rnpv(terms: Terms) -> NDArray:
    """Each asset's expected profits less its expected costs."""
    return terms.approval * present_profit(terms) - expected_costs(terms)


def npv_by_ending(terms: Terms) -> NDArray:
    """Net present value if the asset fails in each stage, and last if it launches: `[n_assets, n_stages + 1]`."""
    spent = present_costs(terms).cumsum(axis=-1)
    return np.column_stack([-spent, present_profit(terms) - spent[:, -1]])


def ending_chances(terms: Terms) -> NDArray:
    """The chance of each of those endings."""
    return np.column_stack([terms.reach - terms.passed, terms.approval])


def chance_of_loss(terms: Terms) -> NDArray:
    """The chance of an ending in which the asset does not earn back what is still to be spent on it."""
    npv = npv_by_ending(terms)
    return np.where(np.isnan(npv[:, -1]), np.nan, ending_chances(terms).sum(axis=-1, where=npv < 0))


def break_even(terms: Terms, stage: NDArray) -> NDArray:
    """The chance of passing each asset's `stage` at which its rNPV is zero. NaN if not even certainty is enough."""
    # rNPV is a straight line in any one chance, so its two ends give the root.
    varied = np.arange(terms.chance.shape[-1]) == stage[:, None]
    fails, passes = (rnpv(replace(terms, chance=np.where(varied, end, terms.chance))) for end in (0.0, 1.0))
    return np.divide(-fails, passes - fails, out=np.full(len(stage), np.nan), where=(passes >= 0) & (passes > fails))


def break_even_sales(terms: Terms) -> NDArray:
    """The peak sales at which each asset's rNPV is zero. It needs no forecast of sales. NaN if none are enough."""
    ones = np.ones(len(terms.value))
    earned = terms.approval * present_profit(replace(terms, peak_sales=ones, value=ones * np.nan))
    return np.divide(expected_costs(terms), earned, out=ones * np.nan, where=earned > 0)
