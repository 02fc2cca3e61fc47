"""The one place where the cost of a project's stage is looked up. Arrays are `[projects, stages]`."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.holdings import DEFAULT_UNIT, Holdings
from analysis.errors import InputError, UnsupportedError
from analysis.forecast import stages
from analysis.settings import suggest
from analysis.settings.forecast import ForecastSettings

_PUBLISHED = ForecastSettings().stage_cost


def own_costs(holdings: Holdings, settings: ForecastSettings) -> NDArray:
    """What the projects say that their remaining stages cost, or NaN. `cost` is that of the current stage."""
    inputs, name = holdings.inputs, settings.cost_column
    costs = stages.numbers(inputs, "{}_cost")
    named = stages.numbers(inputs, "{}_" + name.replace("{", "{{").replace("}", "}}"))
    costs = np.where(np.isnan(named), costs, named)
    if name in inputs or np.isnan(named).all():
        now = named_numbers(inputs, settings, "cost_column")
        if now is not None:
            costs = np.where(stages.is_current(holdings.rows) & now.notna().to_numpy()[:, None], now.to_frame(), costs)
    return np.where(stages.is_ahead(holdings.rows), costs, np.nan)


def typical_costs(holdings: Holdings, settings: ForecastSettings, is_list: bool) -> NDArray:
    """A whole stage's cost for a project that gives none, `[stages]`: a table's median, or else `stage_cost`.

    A list's assets lend each other nothing, so that each is worth the same alone. The published costs are in dollars,
    so beside other money a stage that has only those is NaN.
    """
    costs = np.array([settings.stage_cost[stage] for stage in stages.STAGES])
    if holdings.unit != DEFAULT_UNIT:
        costs[costs == [_PUBLISHED[stage] for stage in stages.STAGES]] = np.nan
    if is_list:
        return costs
    medians = pd.DataFrame(own_costs(holdings, settings)).median().to_numpy()
    return np.where(np.isnan(medians), costs, medians)


def remaining_costs(holdings: Holdings, own: NDArray, typical: NDArray, share_left: NDArray) -> NDArray:
    """The projects' `own` costs, and else the `typical` ones. Of its current stage, `share_left` is to pay."""
    assumed = typical * np.where(stages.is_current(holdings.rows), share_left[:, None], 1)
    costs = np.where(stages.is_ahead(holdings.rows), np.where(np.isnan(own), assumed, own), 0)
    if lacking := [stage for stage, gap in zip(stages.STAGES, np.isnan(costs).any(axis=0), strict=True) if gap]:
        example = "{" + ", ".join(f"{stage}: …" for stage in lacking) + "}"
        theirs = f"in {holdings.unit}" if holdings.unit else "in a unit that is not known (`money_unit` names it)"
        raise UnsupportedError(
            f"Some stages have no cost. The default costs are in {DEFAULT_UNIT}, and the projects' money is {theirs}. "
            f"Give each project its costs, or set `stage_cost` to `{example}` in that unit. A figure "
            "that equals its default counts as not given."
        )
    return costs


def named_numbers(inputs: pd.DataFrame, settings: ForecastSettings, setting: str) -> pd.Series | None:
    """The column of numbers that a setting names. Only the default name may be absent."""
    name = getattr(settings, setting)
    if name in inputs and pd.api.types.is_float_dtype(inputs[name]):
        return inputs[name]
    if name == ForecastSettings.model_fields[setting].default:
        return None
    numbers = list(inputs.select_dtypes(float))
    raise InputError(f"Setting {setting!r} names {name!r}, which is not a column of numbers.{suggest(name, numbers)}")
