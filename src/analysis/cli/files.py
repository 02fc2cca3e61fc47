"""The commands that write one file."""

import warnings
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.atomic import writing
from analysis.cache import Cache, digest
from analysis.cli import arguments
from analysis.cli.progress import Terminal
from analysis.data.export import SUFFIXES, check_destination, encoded, write_table
from analysis.errors import InputError
from analysis.publish.sources import PACKAGE
from analysis.settings import Settings

if TYPE_CHECKING:
    from analysis.study import Study


def example(path: Path) -> None:
    from analysis.data.assets.example import example_list
    from analysis.data.simulator import simulate

    listed = check_destination(path).with_stem(f"{path.stem}-assets")
    for taken in filter(Path.exists, (path, listed)):
        raise InputError(f"{taken} exists already, and an example never overwrites. Choose another name.")
    projects = simulate().projects
    write_table(projects, path)
    write_table(example_list(), listed)
    print(f"Wrote {len(projects):,} simulated projects to {path}, as a template for --data.")
    print(f"Wrote {listed}, a list to fill in for --assets.")


def forecast(settings: Settings, out: Path) -> None:
    suffix = check_destination(out, (*SUFFIXES, ".html")).suffix.lower()
    inputs = arguments.require_files(settings)
    if out.exists() and any(map(out.samefile, inputs)):
        raise InputError(f"{out} is one of the files to be read. Give --out another name.")
    arguments.require_cluster(settings)

    terminal = Terminal()
    with terminal.step("Forecast"), warnings.catch_warnings(record=True) as caught:
        # The file itself is cached, as importing the models would take longer than all the rest of a second run.
        content, notes = Cache().fetch(_key(settings, inputs, suffix), partial(_forecast, settings, suffix))
    for note in dict.fromkeys([*_said(caught), *notes]):
        terminal.tell(note)
    with writing(out) as draft:
        draft.write_bytes(content)
    print(f"Wrote the forecasts to {out}.")


def _key(settings: Settings, inputs: list[Path], suffix: str) -> object:
    """All that the file depends on, besides the code that the cache knows of. Time runs from today for a list."""
    read = [*inputs, PACKAGE / "exhibits", Path(__file__)]
    files = [file for path in read for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    contents = [(str(file), digest(file)) for file in files if file.is_file() and file.suffix != ".pyc"]
    given = settings.model_dump_json(exclude={"jobs", "scheduler"})
    return "forecast", suffix, given, contents, date.today(), version("phasebook")


def _forecast(settings: Settings, suffix: str) -> tuple[bytes, list[str]]:
    """The file's content, and what to tell whoever asks for it."""
    from analysis.decisions.cards import why_unvalued
    from analysis.forecast.about import SIMULATED
    from analysis.study import Study

    with warnings.catch_warnings(record=True) as caught:
        study = Study(**dict(settings))
        if suffix == ".html":
            content = _page(study).encode()
        else:
            content = encoded(study.workbook() if suffix == ".xlsx" else study.forecast(), suffix)
        notes = [*study.pipeline.notes, *why_unvalued(study.pipeline.subject)]
    notes += [SIMULATED * study.table.source.simulated, study.table.source.caveat]
    if settings.previous and suffix != ".xlsx":
        notes.append("Warning: `previous` is not used, as only an .xlsx file has sheets for what changed.")
    return content, [*_said(caught), *filter(None, notes)]


def _said(caught: list[warnings.WarningMessage]) -> list[str]:
    return [f"Warning: {warning.message}" for warning in caught]


def _page(study: Study) -> str:
    """The file to send. It holds rows of a user's own table only where they ask for them."""
    from analysis.decisions.cards import ValuedCards
    from analysis.exhibits.cards import sent

    settings, lineup, source = study.settings, study.portfolio, study.table.source
    is_public = bool(source.credit)
    if not lineup.is_list and not (settings.show_projects and (lineup.is_named or is_public)):
        other = ", or some of the table's with `-p portfolio NAME`" * settings.show_projects
        raise InputError(f"An .html forecast is made to be sent on. Name the assets for it with --assets{other}.")
    path = study.pipeline.path if not lineup.is_named else lineup.path if lineup.names else study.pipeline.subject
    title = " and ".join(lineup.names) * lineup.is_named or (settings.assets.stem if settings.assets else source.name)
    with_table_rows = settings.show_projects and (is_public or settings.send_precedents)
    return sent.page(f"Forecast: {title}", ValuedCards(study.pipeline, path), source, with_table_rows)
