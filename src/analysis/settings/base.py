"""What all groups of settings share."""

from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints


class Group(BaseModel):
    """Settings are immutable, and an unknown name is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


def listed(value: Any) -> Any:
    """Let `II`, `I,II` and `[I, II]` stand for lists, as they are typed on a command line."""
    if isinstance(value, str):
        return [item.strip(" '\"") for item in value.strip("[] ").split(",") if item.strip()]
    return [value] if isinstance(value, int) else value


def _as_text(value: Any) -> Any:
    """YAML and Python make a number of `2024` and a date of `2024-01-31`. In a table they are text like any other."""
    return str(value) if isinstance(value, int | float | date) else value


Text = Annotated[str, StringConstraints(min_length=1), BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(listed)]
