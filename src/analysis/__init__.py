"""Phasebook: which drug development projects will pass phase I, II and III, and how far to trust the answer."""

import gc
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.bart import BartClassifier
    from analysis.settings import Settings
    from analysis.study import Study

__all__ = ["BartClassifier", "Settings", "Study"]

_HOMES = {"BartClassifier": "analysis.bart", "Settings": "analysis.settings", "Study": "analysis.study"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `phasebook --help` does not wait for numba and scikit-learn.
    if name not in _HOMES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    collecting = gc.isenabled()
    gc.disable()  # the collector would take a third of the time, and find nothing
    try:
        return getattr(import_module(_HOMES[name]), name)
    finally:
        if collecting:
            gc.enable()
