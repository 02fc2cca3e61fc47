"""What stands behind a page: its data and settings, and the command that makes it again."""

import json
import shlex
from importlib.metadata import version
from typing import Any

from markupsafe import Markup

from analysis.cache import code_fingerprint, library_versions
from analysis.data.table import ProjectTable
from analysis.exhibits.text import inline
from analysis.settings import Settings

# These say where the work is done, and change no result.
PLACEMENT = {"jobs", "scheduler"}
SIMULATED = Markup('<span class="pb-simulated">Simulated data: no real drug or company</span>')


def versions() -> dict[str, str]:
    return {"phasebook": version("phasebook")} | library_versions()


def record(table: ProjectTable, settings: Settings) -> dict[str, Any]:
    """All that decides a page's numbers, as JSON."""
    return {
        "data": table.source.name,
        "simulated": table.source.simulated,
        "data_hash": table.fingerprint,
        "settings": settings.model_dump(mode="json", exclude=PLACEMENT),
        "code_hash": code_fingerprint(),
        "versions": versions(),
    }


def chosen(settings: Settings) -> dict[str, Any]:
    """The settings that differ from their preset's, as JSON."""
    usual = Settings(preset=settings.preset).model_dump(mode="json") | {"preset": Settings().preset}
    values = settings.model_dump(mode="json", exclude=PLACEMENT)
    return {name: value for name, value in values.items() if value != usual[name]}


def as_typed(value: Any) -> str:
    """A setting's value as `-p` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def options(settings: Settings) -> str:
    """The command-line options that give these settings, quoted for a shell.

    >>> print(options(Settings(data="my file.csv", repeats=25)))
    -p repeats 25 --data 'my file.csv'
    """
    words: list[str] = []
    for name, value in chosen(settings).items():
        words += [f"--{name}", value] if name in ("data", "preset") else ["-p", name, as_typed(value)]
    return shlex.join(words)


def banner(table: ProjectTable, settings: Settings) -> Markup:
    """One line that names the data and the parameters."""
    parameters = {"preset": settings.preset, "repeats": settings.repeats, "seed": settings.seed} | chosen(settings)
    facts = [
        inline("**{name}**, {n:,} projects", name=table.source.name, n=table.n_projects),
        *(inline("{name} `{value}`", name=n, value=brief(v)) for n, v in parameters.items() if n != "data"),
    ]
    return (SIMULATED + " " if table.source.simulated else Markup()) + Markup(" · ").join(facts)


def brief(value: Any) -> str:
    """A setting's value in a few words."""
    if value is None or value == []:
        return "none"
    if isinstance(value, dict):
        return f"{len(value)} given"  # the command at the foot of the page spells them out
    return ", ".join(map(str, value)) if isinstance(value, list) else as_typed(value)
