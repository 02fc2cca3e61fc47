"""What to fund under a budget."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp

from analysis.data.schema import PHASES
from analysis.errors import InputError
from analysis.settings import suggest
from analysis.settings.forecast import ForecastSettings

# The solver's tolerances are absolute, so it gets costs and gains on this scale whatever their unit.
_SCALE = 1e4
_ROUNDING = 1e-12  # 0.1 + 0.2 fits a budget of 0.3


def choose(gains: NDArray, costs: NDArray, budget: float) -> NDArray:
    """Which projects give the greatest total gain within `budget`. The answer is exact.

    >>> choose(np.array([7.0, 5.0, 5.0]), np.array([6.0, 5.0, 5.0]), budget=10)
    array([False,  True,  True])
    """
    budget *= 1 + _ROUNDING
    worthwhile = (gains > 0) & (costs <= budget)
    if costs[worthwhile].sum() <= budget:
        return worthwhile
    chosen = worthwhile & (costs == 0)
    priced = np.flatnonzero(worthwhile & (costs > 0))
    priced = priced[np.argsort(-gains[priced] / costs[priced], kind="stable")]
    certain, doubtful = (priced[mask] for mask in _settle(gains[priced], costs[priced], budget))
    chosen[certain] = True
    unit = costs[doubtful].max() / _SCALE
    solution = milp(
        -gains[doubtful] / gains[doubtful].max() * _SCALE,
        constraints=LinearConstraint(costs[doubtful] / unit, ub=(budget - costs[certain].sum()) / unit),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    chosen[doubtful] = solution.x > 0.5
    return chosen


def _settle(gains: NDArray, costs: NDArray, budget: float) -> tuple[NDArray, NDArray]:
    """Of projects in falling order of gain for cost: those in every best choice, and those left to the solver.

    Funding fractions of projects bounds the total from above, and funding greedily from below. Going against the
    ranking on one project lowers the upper bound by its margin, so a margin wider than the gap settles it (Dembo and
    Hammer, 1980). Few projects stay open, however many there are.
    """
    price = (gains / costs)[np.searchsorted(costs.cumsum(), budget, side="right").clip(max=len(costs) - 1)]
    margins = gains - price * costs
    upper = price * budget + margins.clip(min=0).sum()
    lower, left = 0.0, budget
    for gain, cost in zip(gains.tolist(), costs.tolist(), strict=True):
        if cost <= left:
            lower, left = lower + gain, left - cost
    gap = upper - lower + upper * 1e-9
    return margins > gap, np.abs(margins) <= gap


def own_costs(rows: pd.DataFrame, settings: ForecastSettings) -> pd.Series | None:
    """What each row's phase costs according to the table, or None if the table does not say."""
    name = settings.cost_column
    by_phase = {phase: f"phase{number}_{name}" for number, phase in enumerate(PHASES, 1)}
    if name in rows or not any(column in rows for column in by_phase.values()):
        return named_numbers(rows, settings, "cost_column")
    costs = pd.Series(np.nan, index=rows.index)
    for phase, column in by_phase.items():
        if column in rows and pd.api.types.is_float_dtype(rows[column]):
            costs = costs.mask(rows["phase"] == phase, rows[column])
    return costs


def named_numbers(rows: pd.DataFrame, settings: ForecastSettings, setting: str) -> pd.Series | None:
    """The column of numbers that a setting names. Only the default name may be absent."""
    name = getattr(settings, setting)
    if name in rows and pd.api.types.is_float_dtype(rows[name]):
        return rows[name]
    if name == ForecastSettings.model_fields[setting].default:
        return None
    numbers = list(rows.select_dtypes(float))
    raise InputError(f"Setting {setting!r} names {name!r}, which is not a column of numbers.{suggest(name, numbers)}")
