"""What a build does inside its kernel: hand over the table, and note which settings each notebook reads."""

import pickle
from functools import cache
from pathlib import Path
from typing import Any

from analysis.data import sources
from analysis.exhibits import cells
from analysis.publish import memory
from analysis.settings import Settings

_read: set[str] = set()


def begin(table: str | None) -> None:
    """Start a notebook. `table` is a file with the build's settings and the table that it has read for them."""
    Settings.__getattribute__ = _noting  # type: ignore[assignment, method-assign]
    cells.forget_page()
    memory.give_back()
    if table:
        _receive(table)
    _read.clear()


def settings_read() -> list[str]:
    """The settings that the notebook has read, which are all that its results can depend on."""
    return sorted(_read & Settings.model_fields.keys())


def _noting(settings: Settings, name: str, /) -> Any:
    _read.add(name)
    return object.__getattribute__(settings, name)


@cache
def _receive(path: str) -> None:
    sources.remember(*pickle.loads(Path(path).read_bytes()))
