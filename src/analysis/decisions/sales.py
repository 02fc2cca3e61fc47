"""Sales after launch: a straight rise to the peak, a plateau, and a decline without end."""

import numpy as np
from numpy.typing import NDArray

from analysis.decisions.terms import Terms


def yearly_sales(terms: Terms, n_years: int) -> NDArray:
    """Sales in the years 1 to `n_years` after launch, `[n_assets, n_years]`."""
    year, last = np.arange(1, n_years + 1), np.floor(terms.sales_years)[:, None]
    ramp = np.minimum(np.minimum(year, last) / terms.ramp_years.clip(min=1)[:, None], 1)
    return terms.peak_sales[:, None] * ramp * (1 - terms.erosion[:, None]) ** (year - last).clip(min=0)


def years_before_decline(terms: Terms) -> int:
    """After this many years, the sales of every asset are falling."""
    return int(terms.sales_years.max(initial=1))


def sales_at_launch(terms: Terms, above: float = 0.0) -> NDArray:
    """The present value, on the day of launch, of the part of each year's sales that lies `above` a threshold."""
    n_years = years_before_decline(terms)
    sales, discount = yearly_sales(terms, n_years), terms.discount(np.arange(n_years) + 0.5)
    return (sales - above).clip(min=0) @ discount + discount[-1] * later_sales(terms, sales[:, -1], above)


def later_sales(terms: Terms, last: NDArray, above: float = 0.0) -> NDArray:
    """What all the years of decline are worth in a year whose own sales are `last`: a geometric series."""
    kept, discount = 1 - terms.erosion, terms.discount(1.0)
    if above == 0:
        return last * _series(kept * discount, np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        years_above = np.where(last > above, np.floor(np.log(last / above) / np.log(1 / kept)), 0)
    return last * _series(kept * discount, years_above) - above * _series(discount, years_above)


def _series(ratio: NDArray, n_terms: NDArray | float) -> NDArray:
    """ratio + ratio² + … up to the power `n_terms`."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(ratio == 1, n_terms, ratio * (1 - ratio**n_terms) / (1 - ratio))
