"""All that the value of some assets rests on, as plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.forecast import stages

# The columns of a table of inputs, which has a row for each asset.
CHANCES, YEARS, COSTS = (stages.columns(pattern) for pattern in ("p_{}", "{}_years", "{}_cost"))
SALES_SHAPE = ["ramp_years", "sales_years", "margin", "erosion"]
SALES = ["peak_sales", *SALES_SHAPE, "value"]
RATES = ["discount_rate", "tax_rate"]


@dataclass(frozen=True)
class Terms:
    """The inputs of a valuation. Time is in years from the valuation date, and amounts are in one unit.

    A stage that lies behind an asset has chance 1, no length and no cost. Vary an input with `dataclasses.replace`.

    Attributes:
        chance: Of passing each stage, `[n_assets, n_stages]`. With draws on a leading axis, results have it too.
        years: What remains of each stage's length, `[n_assets, n_stages]`.
        cost: What remains of each stage's cost, `[n_assets, n_stages]`.
        peak_sales: Yearly sales at their peak, `[n_assets]` like the arrays that follow. NaN where not given.
        ramp_years: Sales rise in a straight line for this long.
        sales_years: They begin to fall after this long.
        margin: Profit as a share of sales.
        erosion: The share by which they then fall each year.
        value: The present value of all profits on the day of launch. Where it is not NaN, it replaces the sales.
    """

    chance: NDArray
    years: NDArray
    cost: NDArray
    peak_sales: NDArray
    ramp_years: NDArray
    sales_years: NDArray
    margin: NDArray
    erosion: NDArray
    value: NDArray
    discount_rate: float
    tax_rate: float

    @classmethod
    def of(cls, inputs: pd.DataFrame) -> Self:
        """From a table of inputs. A blank stage lies behind its asset, and the rates are those of the first row."""
        return cls(
            chance=inputs[CHANCES].to_numpy(float, na_value=1),
            years=inputs[YEARS].to_numpy(float, na_value=0),
            cost=inputs[COSTS].to_numpy(float, na_value=0),
            discount_rate=float(inputs["discount_rate"].iloc[0]),
            tax_rate=float(inputs["tax_rate"].iloc[0]),
            **{name: inputs[name].to_numpy(float, na_value=np.nan) for name in SALES},
        )

    @property
    def passed(self) -> NDArray:
        """The chance of passing each stage and all before it."""
        return self.chance.cumprod(axis=-1, dtype=float)

    @property
    def reach(self) -> NDArray:
        """The chance of starting each stage."""
        passed = self.passed
        return np.concatenate([np.ones_like(passed[..., :1]), passed[..., :-1]], axis=-1)

    @property
    def approval(self) -> NDArray:
        """The chance of passing every stage."""
        return self.passed[..., -1]

    @property
    def ends(self) -> NDArray:
        """When each stage ends."""
        return self.years.cumsum(axis=-1)

    @property
    def midpoints(self) -> NDArray:
        """When each stage's cost falls."""
        return self.ends - self.years / 2

    @property
    def launch(self) -> NDArray:
        """When the last stage ends."""
        return self.ends[..., -1]

    @property
    def spending(self) -> NDArray:
        """What each stage is expected to cost, before tax and discounting."""
        return self.reach * self.cost

    def discount(self, years: NDArray | float) -> NDArray:
        """What an amount of 1 that many years ahead counts for today."""
        return np.power(1.0 + self.discount_rate, np.negative(years))
