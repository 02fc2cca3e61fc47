"""Every setting and its default. The command line, `study.yml`, notebooks and `Study` all validate here."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import Field, ValidationError

from analysis.errors import InputError
from analysis.settings.columns import ColumnSettings
from analysis.settings.decisions import DecisionSettings
from analysis.settings.forecast import ForecastSettings
from analysis.settings.history import HistorySettings
from analysis.settings.reading import ReadingSettings
from analysis.settings.registry import RegistrySettings
from analysis.settings.validation import ValidationSettings


class Settings(
    ColumnSettings,
    DecisionSettings,
    ForecastSettings,
    HistorySettings,
    ReadingSettings,
    RegistrySettings,
    ValidationSettings,
):
    """All that decides a run."""

    data: str = "simulated"
    """`simulated`, `pharmaprojects`, `ctgov-cancer`, or the path of a project table or of registry records."""

    jobs: int | None = Field(default=None, ge=1)
    """Worker processes; all cores unless given. Results do not depend on it."""

    scheduler: str | None = None
    """The address of a Dask scheduler. The table is sent to that cluster's workers."""

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, and say in plain words what is wrong with them."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            # A default that depends on a faulty setting is reported too, but is no fault of its own.
            faults = [fault for fault in error.errors() if fault["type"] != "default_factory_not_called"]
            raise InputError("\n".join(map(cls._explain, faults))) from None

    @classmethod
    def _explain(cls, fault: Mapping[str, Any]) -> str:
        name = ".".join(str(part) for part in fault["loc"] if not isinstance(part, int))
        if fault["type"] == "extra_forbidden":
            return f"There is no setting called {name!r}.{suggest(name, list(cls.model_fields))}"
        return f"Setting {name!r} cannot be {fault['input']!r}: {fault['msg'].removeprefix('Value error, ')}."


def suggest(name: str, names: list[str]) -> str:
    """A sentence that offers the nearest of `names`, or nothing when none is near."""
    spelt = {known.lower(): known for known in names}
    return "".join(f" Did you mean {spelt[near]!r}?" for near in get_close_matches(name.lower(), spelt, 1, cutoff=0.5))
