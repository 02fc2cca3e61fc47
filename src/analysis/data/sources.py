"""From the `data` setting to a project table. The readers are imported only if the cache lacks the table."""

from contextlib import suppress
from datetime import date
from pathlib import Path

import pandas as pd

from analysis.cache import Cache, digest
from analysis.data.table import ProjectTable
from analysis.settings import Settings
from analysis.settings.columns import ColumnSettings
from analysis.settings.reading import ReadingSettings

# All the settings that a table is read and screened with, unless it is the registry's.
READ_WITH = {*ReadingSettings.model_fields, *ColumnSettings.model_fields}
READ_WITH |= {"data", "snapshots", "cost_column", "value_column"}
_BUILT_IN = ("simulated", "pharmaprojects")
_remembered: dict[str, ProjectTable] = {}


def load_table(settings: Settings, given: pd.DataFrame | ProjectTable | None = None) -> ProjectTable:
    """The table that is given, or else the one that `settings.data` names."""
    if given is not None:
        return _screened(given, settings)
    if _remembered and (known := _remembered.get(_key(settings))):
        return known
    cache, key = Cache(), _inputs(settings)
    with suppress(KeyError):
        return cache[key]
    from analysis.data.registry import is_registry, load_registry

    if settings.data not in _BUILT_IN and is_registry(settings.data):  # it has more inputs, and caches itself
        return _screened(load_registry(settings), settings)
    table = _screened(_named(settings.data), settings)
    if key == _inputs(settings):  # or else a file was saved while it was being read
        _ = table.fingerprint  # stored with it
        cache[key] = table
    return table


def remember(settings: Settings, table: ProjectTable) -> None:
    """Answer `load_table` with this table from now on. A build reads once, and hands the table to its chapters."""
    _remembered[_key(settings)] = table


def _key(settings: Settings) -> str:
    return settings.model_dump_json(exclude={"jobs"})


def _inputs(settings: Settings) -> tuple[object, ...]:
    """All that the table depends on. How a file's dates are read can depend on today's."""
    files = [] if settings.data in _BUILT_IN else [Path(settings.data), *settings.snapshots.values()]
    contents = []
    for path in files:
        with suppress(OSError):  # the reader says why
            contents.append((path.is_file() and digest(path), date.today()))
    return "table", settings.model_dump_json(include=READ_WITH), contents


def _named(data: str) -> ProjectTable | Path:
    from analysis.data.pharmaprojects import load_pharmaprojects
    from analysis.data.simulator import simulate

    if data == "simulated":
        return simulate().table  # the same whatever `seed` is
    return load_pharmaprojects() if data == "pharmaprojects" else Path(data)


def _screened(source: ProjectTable | Path | pd.DataFrame, settings: Settings) -> ProjectTable:
    from analysis.data.reading import read_table
    from analysis.data.screening import screened

    return screened(source if isinstance(source, ProjectTable) else read_table(source, settings), settings)
