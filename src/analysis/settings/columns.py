"""Settings that overrule what is declared or found about a column."""

from typing import Literal

from analysis.settings.base import Group, Text, Texts


class ColumnSettings(Group):
    column_roles: dict[Text, Literal["identity", "feature", "decision input", "outcome"]] = {}
    """What a column is for, where its name does not say. Only a `feature` reaches a model."""

    column_known: dict[Text, Literal["start", "phase I", "phase II", "phase III", "current", "export"]] = {}
    """From when a feature was known: the `start`, the end of a phase, `current` in each snapshot, or the `export`."""

    keep_columns: Texts = ()
    """Columns to use even though they look like give-aways."""

    drop_columns: Texts = ()
    """Columns to keep out of every model."""
