"""How far rNPV moves when one input at a time is set low and high: the data of a tornado chart."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.decisions.terms import Terms
from analysis.decisions.worth import rnpv

# These are round steps for comparing inputs, and no estimates of their uncertainty.
SHARE, POINTS, RATE_POINTS, YEARS = 0.3, 0.1, 0.02, 2


def tornado(terms: Terms, stages: Mapping[str, NDArray], among: NDArray) -> pd.DataFrame:
    """The total rNPV of the assets `among` with each `input` a `step` lower and higher, the widest `swing` first.

    Args:
        stages: Each stage's name in a sentence, with a mask of the assets that have it ahead.
    """
    lower, higher = (
        {(name, step): rnpv(varied)[among].sum() for name, step, varied in _variants(terms, stages, sign)}
        for sign in (-1, 1)
    )
    found = pd.DataFrame({"lower": lower, "higher": higher}).rename_axis(["input", "step"]).reset_index()
    found = found.assign(rnpv=rnpv(terms)[among].sum(), swing=(found["higher"] - found["lower"]).abs())
    return found[found["swing"] > 0].sort_values("swing", ascending=False, ignore_index=True)


def _variants(terms: Terms, stages: Mapping[str, NDArray], sign: int) -> Iterator[tuple[str, str, Terms]]:
    factor, share, points = 1 + sign * SHARE, f"{SHARE:.0%}", f"{100 * POINTS:.0f} points"
    for number, (name, ahead) in enumerate(stages.items()):
        chance = terms.chance.copy()
        chance[ahead, number] = (chance[ahead, number] + sign * POINTS).clip(0, 1)
        yield f"Chance of passing {name}", points, replace(terms, chance=chance)
    yield "Peak sales or value", share, _earning(terms, factor)
    yield "Remaining costs", share, replace(terms, cost=terms.cost * factor)
    yield "Margin", points, replace(terms, margin=(terms.margin + sign * POINTS).clip(0, 1))
    lasting = (terms.sales_years + sign * YEARS).clip(min=1)
    yield "Years until sales fall", f"{YEARS} years", replace(terms, sales_years=lasting)
    # A later launch discounts the profits further and leaves the costs where they are. None comes before today.
    yield "Time to launch", "1 year", _earning(terms, terms.discount(np.maximum(sign, -terms.launch)))
    rate = max(terms.discount_rate + sign * RATE_POINTS, terms.discount_rate / 2)
    yield "Discount rate", f"{100 * RATE_POINTS:.0f} points", replace(terms, discount_rate=rate)


def _earning(terms: Terms, factor: NDArray | float) -> Terms:
    return replace(terms, peak_sales=terms.peak_sales * factor, value=terms.value * factor)
