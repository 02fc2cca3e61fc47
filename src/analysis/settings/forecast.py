"""Settings for pipeline forecasts, costs and portfolios."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field, PositiveFloat

from analysis.settings.base import Group

Probability = Annotated[float, Field(gt=0, le=1)]

# Paul et al. (2010): each stage's chance of success, cost in $M and length in years.
_PAUL = {
    "target_to_hit": (0.80, 1.0, 1.0),
    "hit_to_lead": (0.75, 2.5, 1.5),
    "lead_optimisation": (0.85, 10.0, 2.0),
    "preclinical": (0.69, 5.0, 1.0),
    "I": (0.54, 15.0, 1.5),
    "II": (0.34, 40.0, 2.5),
    "III": (0.70, 150.0, 2.5),
    "review": (0.91, 40.0, 1.5),
}
_SUCCESS, _COST, _YEARS = ({stage: inputs[i] for stage, inputs in _PAUL.items()} for i in range(3))
_REVIEW_SUCCESS = _SUCCESS.pop("review")


def _over(defaults: Mapping[str, float]) -> AfterValidator:
    """Let a user give some stages and keep the defaults for the rest."""

    def complete(given: dict[str, float]) -> dict[str, float]:
        if unknown := sorted(given.keys() - defaults.keys()):
            raise ValueError(f"{unknown[0]!r} is not among its stages, which are {', '.join(defaults)}")
        return {**defaults, **given}

    return AfterValidator(complete)


class ForecastSettings(Group):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # an ID may look like a number

    assets: Path | None = None
    """A list of your own assets. It is then the portfolio, in place of the table's on-going projects."""

    previous: Path | None = None
    """An earlier forecast, as CSV or workbook, to compare with and to score."""

    valuation_date: date | None = None
    """The day from which time runs. Unless given: `known_at`; else today for a list, and for a table its own day."""

    project: str | None = None
    """One project to show in full, by its ID or its drug's name."""

    show_projects: bool = True
    """Set it to false for licensed data: nothing in the book then describes fewer than five projects."""

    send_precedents: bool = False
    """Let an `.html` forecast name precedents and trials from your own table. Those from public data always show."""

    cost_column: str = "cost"
    """The cost of a project's current phase: this column, or `phase2_cost` and the like. Else `stage_cost` applies."""

    value_column: str = "value"
    """A project's worth if approved. With it, funding goes by risk-adjusted value; without, by expected approvals."""

    review_success: Probability = _REVIEW_SUCCESS
    """The share of filings that are approved. The paper's data has 0.974."""

    stage_success: Annotated[dict[str, Probability], _over(_SUCCESS)] = _SUCCESS
    """The cost model's chance of passing each stage before review."""

    stage_cost: Annotated[dict[str, PositiveFloat], _over(_COST)] = _COST
    """The cost model's cost of each stage, in $M."""

    stage_years: Annotated[dict[str, Annotated[float, Field(gt=0, le=50)]], _over(_YEARS)] = _YEARS
    """The cost model's length of each stage."""

    cost_of_capital: float = Field(default=0.11, ge=0, le=1)
    """The yearly rate at which the cost model compounds spending up to launch."""
