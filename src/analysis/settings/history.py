"""Settings for the table's past and for the models that learn from it."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from analysis.settings.base import Group, Text


class HistorySettings(Group):
    snapshots: dict[Text, Path] = {}
    """Earlier exports of the table, by the date on which each was taken."""

    unphased_stops: Literal["failed", "excluded"] = "failed"
    """How to count a project that was on-going at a cut-off and later stopped in a phase that is not given."""

    forward_years: int = Field(default=3, ge=1, le=50)
    """How far back the forward test's latest cut-off lies in a table with dates. Each snapshot is a cut-off too."""
