"""The one place where the cost of a project's stage is looked up."""

import numpy as np
import pandas as pd

from analysis.data.schema import PHASES
from analysis.errors import InputError
from analysis.settings import suggest
from analysis.settings.forecast import ForecastSettings


def phase_costs(rows: pd.DataFrame, settings: ForecastSettings) -> pd.Series:
    """What each row's phase costs: its own figure, else the median of its phase, else the cost model's."""
    modelled = rows["phase"].map(settings.stage_cost).astype(float)
    own = own_costs(rows, settings)
    return modelled if own is None else own.fillna(own.groupby(rows["phase"]).transform("median")).fillna(modelled)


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
