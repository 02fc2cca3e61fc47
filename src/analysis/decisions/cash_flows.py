"""Each asset's cash flows, line by line. Their present values add up to its rNPV."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.decisions.sales import later_sales, yearly_sales, years_before_decline
from analysis.decisions.terms import Terms

COST, SALES, LATER, VALUE = "cost", "sales", "later sales", "value"
YEARS_OF_DECLINE = 10  # these are written out, and all that follow are one line


def cash_flows(terms: Terms, ahead: NDArray) -> pd.DataFrame:
    """A line for each stage that is `ahead` of an `asset`, and for each year of its sales or else for its value.

    `kind` says which, and `number` is the stage's position or the year of sales. `amount` falls at `time`, and is a
    cost or the profit on `sales`. `present_value` is that amount `after_tax`, times its `chance` and its `discount`.
    The line of later sales holds what all further years are worth at the time of the last that is written out.
    """
    n_years = years_before_decline(terms) + YEARS_OF_DECLINE
    years, sales = np.arange(1, n_years + 1), yearly_sales(terms, n_years)
    launch, approval, value = terms.launch[:, None], terms.approval[:, None], terms.value[:, None]
    later, margin = later_sales(terms, sales[:, -1])[:, None], terms.margin[:, None]
    selling, stages = np.isnan(value) & ~np.isnan(sales), np.arange(ahead.shape[1])
    earned = {"chance": approval}
    parts = [
        _lines(COST, ahead, number=stages, time=terms.midpoints, amount=-terms.cost, chance=terms.reach),
        _lines(SALES, selling, number=years, time=launch + years - 0.5, sales=sales, amount=sales * margin, **earned),
        _lines(
            LATER, selling[:, :1], number=n_years, time=launch + n_years - 0.5, sales=later, amount=later * margin,
            **earned,
        ),
        _lines(VALUE, ~np.isnan(value), number=0, time=launch, amount=value, **earned),
    ]  # fmt: skip
    lines = pd.concat(parts).sort_values("asset", kind="stable", ignore_index=True)
    lines = lines.assign(after_tax=lines["amount"] * (1 - terms.tax_rate), discount=terms.discount(lines["time"]))
    lines["present_value"] = lines["after_tax"] * lines["chance"] * lines["discount"]
    return lines[
        ["asset", "kind", "number", "time", "sales", "amount", "after_tax", "chance", "discount", "present_value"]
    ]


def _lines(kind: str, held: NDArray, **columns: ArrayLike) -> pd.DataFrame:
    """The cells of some `[n_assets, n_lines]` arrays where `held` is true."""
    cells = {name: np.broadcast_to(values, held.shape)[held] for name, values in columns.items()}
    return pd.DataFrame({"asset": np.nonzero(held)[0], "kind": kind} | cells)
