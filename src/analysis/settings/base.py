"""What all groups of settings share."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Group(BaseModel):
    """Settings are immutable, and an unknown name is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


def listed(value: Any) -> Any:
    """Let `II`, `I,II` and `[I, II]` stand for lists, as they are typed on a command line."""
    if isinstance(value, str):
        return [item.strip(" '\"") for item in value.strip("[] ").split(",") if item.strip()]
    return [value] if isinstance(value, int) else value
