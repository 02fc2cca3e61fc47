"""The commands that write one table."""

import warnings
from pathlib import Path

from analysis.cli import arguments
from analysis.cli.progress import Terminal
from analysis.data.export import check_destination, write_table
from analysis.errors import InputError
from analysis.settings import Settings


def example(path: Path) -> None:
    from analysis.data.simulator import simulate

    if check_destination(path).exists():
        raise InputError(f"{path} exists already, and an example never overwrites. Choose another name.")
    projects = simulate().projects
    write_table(projects, path)
    print(f"Wrote {len(projects):,} simulated projects to {path}.")


def forecast(settings: Settings, assets: Path | None, out: Path) -> None:
    check_destination(out)
    inputs = [*arguments.require_files(settings), *([arguments.require_file(assets)] if assets else [])]
    if out.exists() and any(out.samefile(path) for path in inputs):
        raise InputError(f"{out} is one of the files to be read. Give --out another name.")
    arguments.require_cluster(settings)

    from analysis.forecast.about import SIMULATED
    from analysis.study import Study

    terminal = Terminal()
    with terminal.step("Forecast"), warnings.catch_warnings(record=True) as caught:
        study = Study(**dict(settings))
        tables = study.workbook(assets) if out.suffix.lower() == ".xlsx" else study.forecast(assets)
    for warning in caught:
        terminal.tell(f"Warning: {warning.message}")
    if study.table.source.simulated:
        terminal.tell(SIMULATED)
    if settings.previous and out.suffix.lower() != ".xlsx":
        terminal.tell("Warning: `previous` is not used, as only an .xlsx file has sheets for what changed.")
    write_table(tables, out)
    print(f"Wrote the forecasts to {out}.")
