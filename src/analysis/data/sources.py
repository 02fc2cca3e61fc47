"""From the `data` setting to a project table."""

from pathlib import Path

from analysis.data.pharmaprojects import load_pharmaprojects
from analysis.data.reading import read_table
from analysis.data.simulator import simulate
from analysis.data.table import ProjectTable
from analysis.settings import Settings


def load_table(settings: Settings) -> ProjectTable:
    """The table that `settings.data` names. The built-in one is the same whatever `seed` is."""
    if settings.data == "simulated":
        return simulate().table
    if settings.data == "pharmaprojects":
        return load_pharmaprojects()
    return read_table(Path(settings.data), settings)
