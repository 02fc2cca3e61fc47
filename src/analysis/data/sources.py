"""From the `data` setting to a project table."""

from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.pharmaprojects import load_pharmaprojects
from analysis.data.reading import read_table
from analysis.data.simulator import simulate
from analysis.data.table import ProjectTable
from analysis.errors import InputError
from analysis.settings import Settings, suggest


def load_table(settings: Settings, given: pd.DataFrame | ProjectTable | None = None) -> ProjectTable:
    """The table that is given, or else the one that `settings.data` names."""
    table = given if isinstance(given, ProjectTable) else _read(settings, given)
    _check_named_columns(table, settings)
    return table


def _read(settings: Settings, frame: pd.DataFrame | None) -> ProjectTable:
    if frame is not None:
        return read_table(frame, settings)
    if settings.data == "simulated":
        return simulate().table  # the same whatever `seed` is
    if settings.data == "pharmaprojects":
        return load_pharmaprojects()
    return read_table(Path(settings.data), settings)


def _check_named_columns(table: ProjectTable, settings: Settings) -> None:
    """A misspelt name in `drop_columns` would otherwise leave the column in every model."""
    known = [*schema.category_columns(table.rows), *schema.feature_columns(table.rows)]
    for setting in ("keep_columns", "drop_columns"):
        for name in getattr(settings, setting):
            if name not in known:
                raise InputError(f"{setting} names {name!r}, which is no feature of the table.{suggest(name, known)}")
