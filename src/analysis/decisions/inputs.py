"""From the path to launch to the inputs of a valuation, and which of them are defaults."""

import numpy as np
import pandas as pd

from analysis.data.decision_inputs import ASK_FOR_UNIT
from analysis.decisions.terms import CHANCES, COSTS, RATES, SALES_SHAPE, YEARS, Terms
from analysis.errors import InputError, UnsupportedError
from analysis.forecast import stages
from analysis.forecast.path import LaunchPath
from analysis.forecast.stage_costs import named_numbers, remaining_costs
from analysis.settings.decisions import millions

_NO_UNIT = f"The projects' money is not all in one known unit. {ASK_FOR_UNIT}"
_LABELS = {
    "discount_rate": "Discount rate",
    "tax_rate": "Tax rate",
    "ramp_years": "Years to peak sales",
    "sales_years": "Years until sales fall",
    "margin": "Profit as a share of sales",
    "erosion": "Yearly fall in sales after that",
    "review_success": "Chance of passing review",
}


def terms_of(path: LaunchPath) -> Terms:
    """All that the value of the projects on `path` rests on."""
    return Terms.of(inputs_of(path))


def inputs_of(path: LaunchPath) -> pd.DataFrame:
    """The same as a table, with defaults filled in. A stage that lies behind a project is blank."""
    if not path.holdings.unit:
        raise UnsupportedError(_NO_UNIT)
    settings, own = path.settings, own_sales(path)
    by_stage = np.where(np.tile(path.ahead, 3), np.hstack([path.chance, path.years, path.cost]), np.nan)
    sales = own.fillna({name: getattr(settings, name) for name in SALES_SHAPE})
    if settings.discount_rate == 0 and (sales["erosion"].eq(0) & sales["value"].isna()).any():
        raise InputError(
            "Sales with an `erosion` of 0 never end, so at a `discount_rate` of 0 their worth has no bound."
        )
    inputs = pd.concat([pd.DataFrame(by_stage, columns=CHANCES + YEARS + COSTS), sales], axis="columns")
    return inputs.assign(**{name: getattr(settings, name) for name in RATES})


def check_amounts(path: LaunchPath) -> None:
    """A budget or a deal asks for figures in money, so then it is an error if they cannot be had. Nothing is fitted."""
    if not (amounts := path.settings.amounts()):
        return
    if not path.holdings.unit:
        raise InputError(_NO_UNIT)
    for amount in amounts:
        millions(amount, path.holdings.unit)
    try:
        remaining_costs(path.holdings, path.own_costs, path.typical_costs, np.ones(len(path)))
    except UnsupportedError as error:
        raise InputError(str(error)) from None


def own_sales(path: LaunchPath) -> pd.DataFrame:
    """What the projects themselves say of their sales and value, or NaN."""
    given = path.holdings.inputs
    value = named_numbers(given, path.settings, "value_column")
    sales = given.select_dtypes("number").reindex(columns=["peak_sales", *SALES_SHAPE]).astype(float)
    return sales.assign(value=np.nan if value is None else value)


def defaults(path: LaunchPath) -> pd.DataFrame:
    """Each `input` that the projects do not give: its default `value`, for how many `assets`, and its `source`."""
    own = own_sales(path)
    counts = dict.fromkeys(RATES, len(path)) | dict(own.loc[own["value"].isna(), SALES_SHAPE].isna().sum())
    counts["review_success"] = (np.isnan(path.overrides[:, -1]) & (path.chance[:, -1] < 1)).sum()
    found = []
    for name, count in counts.items():
        number = getattr(path.settings, name)
        written = f"{number:g}" if name.endswith("_years") else f"{100 * number:.4g}%"
        found.append((_LABELS[name], written, count, f"the setting {name}"))
    frame = pd.DataFrame(found + _stage_defaults(path), columns=["input", "value", "assets", "source"])
    return frame[frame["assets"] > 0].reset_index(drop=True)


def _stage_defaults(path: LaunchPath) -> list[tuple[str, str, int, str]]:
    settings, found = path.settings, []
    no_cost, no_length = path.ahead & np.isnan(path.own_costs), np.isnan(path.own_years) & (path.years > 0)
    for number, (stage, name) in enumerate(zip(stages.STAGES, stages.NAMES, strict=True)):
        cost, years = path.typical_costs[number], path.years[no_length[:, number], number]
        source = "the setting stage_cost" if cost == settings.stage_cost[stage] else "the table's median"
        found.append((f"Whole cost of {name}, {path.holdings.unit}", f"{cost:,.6g}", no_cost[:, number].sum(), source))
        if len(years):
            timed = stage != stages.REVIEW and path.scorer.is_timed(stage)
            source = "the table's dates" if timed else "the setting stage_years"
            found.append((f"Years left of {name}, on average", f"{years.mean():.1f}", len(years), source))
    return found
