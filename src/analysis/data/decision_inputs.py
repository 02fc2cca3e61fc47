"""The columns that valuation and funding read: what each holds, in which range, and the one unit of their money."""

from typing import NamedTuple

import pandas as pd

from analysis.data.kinds import DATE, FLAG, IDENTIFIER, NUMBER
from analysis.settings import Settings
from analysis.settings.amounts import WHOLE_UNITS, Scale


class Input(NamedTuple):
    """`doubtful` marks money: from this size up, an amount that names no unit is hardly in millions."""

    kind: str
    low: float = 0
    high: float = float("inf")
    rule: str = ""
    doubtful: float | None = None


COST = Input(NUMBER, rule="an amount of 0 or more", doubtful=10_000)
WORTH = COST._replace(doubtful=500_000)
SHARE = Input(NUMBER, 0, 1, "between 0 and 1, written as 0.4 or 40%")
YEARS = Input(NUMBER, 0, 50, "a number of years, from 0 to 50")
SOME_YEARS = Input(NUMBER, 1, 50, "a number of years, from 1 to 50")
_STAGES = ("phase1", "phase2", "phase3", "review")


def inputs_under(settings: Settings) -> dict[str, Input]:
    """Each decision input by its name, with the columns that the settings name for cost and value."""
    costs = ["cost", settings.cost_column]
    return (
        dict.fromkeys([*costs, *(f"{stage}_{cost}" for stage in _STAGES for cost in costs)], COST)
        | dict.fromkeys(["value", settings.value_column, "peak_sales"], WORTH)
        | dict.fromkeys([*(f"override_{stage}" for stage in _STAGES), "margin", "erosion"], SHARE)
        | dict.fromkeys([f"{stage}_years" for stage in (*_STAGES, "ramp")], YEARS)
        | {"sales_years": SOME_YEARS}
        | {"must_fund": Input(FLAG), "readout_date": Input(DATE), "override_reason": Input(IDENTIFIER)}
    )


def in_millions(
    numbers: dict[str, tuple[pd.Series, Scale]], inputs: dict[str, Input]
) -> tuple[dict[str, pd.Series], dict[str, str], list[str]]:
    """These columns with their money in millions, its units such as `$M`, and a remark on any that is in doubt.

    An amount that names no magnitude is taken as millions, as the defaults are. Where it is too large for that, a
    currency sign means whole dollars or euros. Without one it stays as typed, and its unit is "", for unknown.
    """
    columns = {name: column for name, (column, _) in numbers.items()}
    units = {name: unit for name, (_, unit) in numbers.items() if name in inputs and inputs[name].doubtful}
    currencies = sorted({unit.currency for unit in units.values()} - {""})
    usual = currencies[0] if len(currencies) == 1 else "$"
    named, assumed = {name: f"{unit.currency or usual}M" for name, unit in units.items()}, []
    remarks = [f"The money is in {' and '.join(currencies)}. Convert it to one currency."] * (len(currencies) > 1)
    for name in (name for name, unit in units.items() if unit.power is None):
        amounts = columns[name][columns[name] > 0]
        if (amounts < inputs[name].doubtful).all():
            assumed.append(name)
        elif units[name].currency and (amounts >= COST.doubtful).all():
            columns[name] = columns[name] / 10**-WHOLE_UNITS
        else:
            named[name] = ""
            remarks.append(f"{name} reaches {amounts.max():,.0f}, too much for millions. {ASK_FOR_UNIT}")
    if assumed:
        remarks.append(f"Read as millions, for want of a unit in the header or in `money_unit`: {', '.join(assumed)}.")
    return columns, named, remarks


ASK_FOR_UNIT = "Say what it is in: in its header, as in `Cost ($k)`, or with `-p money_unit '$'`."
