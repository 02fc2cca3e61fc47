"""From the `data` setting to a project table."""

from pathlib import Path

import pandas as pd

from analysis.data.pharmaprojects import load_pharmaprojects
from analysis.data.reading import read_table
from analysis.data.registry import is_registry, load_registry
from analysis.data.screening import screened
from analysis.data.simulator import simulate
from analysis.data.table import ProjectTable
from analysis.settings import Settings

_remembered: dict[str, ProjectTable] = {}


def load_table(settings: Settings, given: pd.DataFrame | ProjectTable | None = None) -> ProjectTable:
    """The table that is given, or else the one that `settings.data` names."""
    if given is None and _remembered and (known := _remembered.get(_key(settings))):
        return known
    table = given if isinstance(given, ProjectTable) else _read(settings, given)
    return screened(table, settings)


def remember(settings: Settings, table: ProjectTable) -> None:
    """Answer `load_table` with this table from now on. A build reads once, and hands the table to its chapters."""
    _remembered[_key(settings)] = table


def _key(settings: Settings) -> str:
    return settings.model_dump_json(exclude={"jobs"})


def _read(settings: Settings, frame: pd.DataFrame | None) -> ProjectTable:
    if frame is not None:
        return read_table(frame, settings)
    if settings.data == "simulated":
        return simulate().table  # the same whatever `seed` is
    if settings.data == "pharmaprojects":
        return load_pharmaprojects()
    if is_registry(settings.data):
        return load_registry(settings)
    return read_table(Path(settings.data), settings)
