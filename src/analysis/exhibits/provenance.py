"""What stands behind a page: its data and settings, and the command that makes it again."""

import hashlib
import json
import shlex
from importlib.metadata import version
from pathlib import Path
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
        "caveat": table.source.caveat,
        "data_hash": table.fingerprint,
        "settings": settings.model_dump(mode="json", exclude=PLACEMENT),
        "inputs": {name: _digest(path) for name, path in settings if isinstance(path, Path) and path.is_file()},
        "code_hash": code_fingerprint(),
        "versions": versions(),
    }


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def chosen(settings: Settings) -> dict[str, Any]:
    """The settings that differ from their preset's, as JSON. Of a mapping, only the entries that do."""
    values = settings.model_dump(mode="json", exclude=PLACEMENT)
    usual = Settings(preset=values["preset"]).model_dump(mode="json") | {"preset": Settings().preset}
    return {name: changed(value, usual[name]) for name, value in values.items() if value != usual[name]}


def changed(value: Any, other: Any) -> Any:
    """A setting's value, or of a mapping the entries that `other` does not share."""
    if isinstance(value, dict) and isinstance(other, dict):
        return {key: item for key, item in value.items() if key not in other or other[key] != item}
    return value


def as_typed(value: Any) -> str:
    """A setting's value as `-p` takes it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def options(settings: Settings) -> str:
    """The command-line options that give these settings, quoted for a shell.

    >>> print(options(Settings(data="my file.csv", repeats=25)))
    --data 'my file.csv' -p repeats 25
    """
    words: list[str] = []
    # The data is always named, or a rerun would keep that of the book that it goes into.
    for name, value in (settings.model_dump(include={"data"}) | chosen(settings)).items():
        words += (
            [f"--{name}", value] if name in ("data", "preset", "assets", "previous") else ["-p", name, as_typed(value)]
        )
    return shlex.join(words)


def banner(table: ProjectTable, settings: Settings) -> Markup:
    """One line that names the data and the parameters, and under it what the source says that a reader must know."""
    parameters = {"preset": None} | settings.model_dump(include={"preset", "repeats", "seed"}) | chosen(settings)
    facts = [
        Markup('<span data-setting="{0}"> · {0} <code>{1}</code></span>').format(name, brief(value))
        for name, value in parameters.items()
        if name != "data"
    ]
    return Markup("<p>{}{}{}</p>{}").format(
        SIMULATED + " " if table.source.simulated else "",
        inline("**{name}**, {n:,} projects", name=table.source.name, n=table.n_projects),
        Markup().join(facts),
        Markup('<p class="pb-caveat">{}</p>').format(table.source.caveat) if table.source.caveat else "",
    )


def brief(value: Any) -> str:
    """A setting's value in words, and a file by its name alone.

    >>> brief({"route": ["Oral", "Topical"], "deal": {"upfront": 50}, "orphan": True})
    'route: Oral, Topical; deal: (upfront: 50); orphan: true'
    """
    if value is None or value in ([], {}):
        return "none"
    if isinstance(value, str) and Path(value).is_absolute():
        return Path(value).name
    if isinstance(value, dict):
        return "; ".join(f"{k}: ({brief(v)})" if isinstance(v, dict) else f"{k}: {brief(v)}" for k, v in value.items())
    return ", ".join(map(brief, value)) if isinstance(value, list) else as_typed(value)
