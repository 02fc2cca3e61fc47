"""The commands that write one file."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.atomic import writing
from analysis.cli import arguments
from analysis.cli.progress import Terminal
from analysis.data.export import SUFFIXES, check_destination, write_table
from analysis.errors import InputError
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
    inputs = [*arguments.require_files(settings), *filter(None, [settings.assets])]
    if any(out.exists() and out.samefile(path) for path in map(arguments.require_file, inputs)):
        raise InputError(f"{out} is one of the files to be read. Give --out another name.")
    arguments.require_cluster(settings)

    from analysis.decisions.cards import why_unvalued
    from analysis.forecast.about import SIMULATED
    from analysis.study import Study

    terminal = Terminal()
    with terminal.step("Forecast"), warnings.catch_warnings(record=True) as caught:
        study = Study(**dict(settings))
        content = _page(study) if suffix == ".html" else study.workbook() if suffix == ".xlsx" else study.forecast()
        notes = [*study.pipeline.notes, *why_unvalued(study.pipeline.subject)]
    for warning in dict.fromkeys(str(warning.message) for warning in caught):
        terminal.tell(f"Warning: {warning}")
    for note in filter(None, [*notes, SIMULATED * study.table.source.simulated, study.table.source.caveat]):
        terminal.tell(note)
    if settings.previous and suffix != ".xlsx":
        terminal.tell("Warning: `previous` is not used, as only an .xlsx file has sheets for what changed.")
    if isinstance(content, str):
        with writing(out) as draft:
            draft.write_text(content, encoding="utf-8")
    else:
        write_table(content, out)
    print(f"Wrote the forecasts to {out}.")


def _page(study: "Study") -> str:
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
