"""Settings for what a portfolio is worth, and what to fund."""

from typing import Any

from pydantic import ConfigDict, PositiveFloat

from analysis.settings.base import Group


class DecisionSettings(Group):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # an ID may look like a number

    portfolio: str | tuple[str, ...] = ()
    """Companies, therapeutic areas or project IDs. The default is the company, or else the area, with most projects."""

    what_if: dict[str, Any] = {}
    """Columns to change, each with one value or a list to try. The default tries the model's yes/no features."""

    budget: PositiveFloat | None = None
    """What the portfolio may spend on its current phases, in the unit of the costs. The default is half of all."""
