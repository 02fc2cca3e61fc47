"""The `phasebook` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import gc
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from analysis.errors import InputError, UnsupportedError
from analysis.publish import BuildError

app = typer.Typer(
    help="Predict which drug projects will pass phase I, II and III, and test how much of that is foresight.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Data = Annotated[
    str | None,
    typer.Option(metavar="SOURCE", help="simulated (the default), ctgov-cancer, pharmaprojects, a file or an import."),
]
Preset = Annotated[str | None, typer.Option(metavar="NAME", help="quick (the default), or paper: the full protocol.")]
Pairs = Annotated[
    list[tuple[str, str]] | None,
    typer.Option("-p", "--parameter", metavar="NAME VALUE", help="A setting. `phasebook chapters` lists them."),
]
SettingsFile = Annotated[Path | None, typer.Option("-f", "--file", metavar="study.yml", help="Settings in a file.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes. All cores unless given.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Fit on this Dask cluster, which gets the data.")
]
Assets = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own assets, in place of the table's on-going projects.")
]
Previous = Annotated[Path | None, typer.Option(metavar="FILE", help="An earlier forecast, to see what changed.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The book's folder.")]
Notebook = Annotated[str, typer.Argument(metavar="CHAPTER|PATH", help="A chapter's name, or a notebook file.")]


def main() -> None:
    """Run the command line. A fault in the input or in a notebook is one message, not a traceback."""
    gc.set_threshold(50_000)  # at its default, the collector takes a third of the time that imports need
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # like Ctrl-C, so that the workers are stopped too
    # A pipe on Windows has a code page of 256 characters, and a user's headers may hold others.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, UnsupportedError, BuildError, OSError) as error:
        sys.exit(f"Error: {error}")


@app.command()
def build(
    data: Data = None,
    assets: Assets = None,
    previous: Previous = None,
    preset: Preset = None,
    pairs: Pairs = None,
    file: SettingsFile = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = Path("_build"),
) -> None:
    """Run every chapter, then write the HTML."""
    from analysis.cli import arguments, books

    settings = arguments.read_settings(
        file, pairs or [], data=data, assets=assets, previous=previous, preset=preset, jobs=jobs, scheduler=scheduler
    )
    books.build(settings, out)


@app.command()
def run(
    notebook: Notebook,
    data: Data = None,
    assets: Assets = None,
    previous: Previous = None,
    preset: Preset = None,
    pairs: Pairs = None,
    file: SettingsFile = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = Path("_build"),
) -> None:
    """Run one chapter or a forked notebook, then refresh the HTML."""
    from analysis.cli import books

    books.run(
        notebook,
        file,
        pairs or [],
        out,
        data=data,
        assets=assets,
        previous=previous,
        preset=preset,
        jobs=jobs,
        scheduler=scheduler,
    )


@app.command()
def fork(
    notebook: Notebook,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The new .ipynb or .py file.")],
    data: Data = None,
    assets: Assets = None,
    previous: Previous = None,
    preset: Preset = None,
    pairs: Pairs = None,
    file: SettingsFile = None,
) -> None:
    """Copy a chapter to edit. The copy remembers its settings."""
    from analysis.cli import arguments
    from analysis.publish import notebooks
    from analysis.publish.sources import Sources

    source = Sources.installed().find(notebook)
    settings = arguments.read_settings(file, pairs or [], data=data, assets=assets, previous=previous, preset=preset)
    arguments.require_files(settings)
    notebooks.fork(source, path, notebooks.given(settings))
    print(f"Wrote {path}. Open it in JupyterLab, or add it to the book with `phasebook run`.")


@app.command()
def chapters() -> None:
    """List the chapters, with their parameters and defaults."""
    from analysis.cli import listing

    listing.show()


@app.command()
def example(path: Annotated[Path, typer.Argument(metavar="FILE", help="A new .csv or .xlsx file.")]) -> None:
    """Write the simulated table, as a template for your own, and beside it a list of assets to fill in."""
    from analysis.cli import files

    files.example(path)


@app.command("import")
def import_(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the dated snapshots are kept.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Downloads to read in place of the API: JSON, CSV or AACT's tables."),
    ] = None,
    condition: Annotated[str | None, typer.Option(metavar="SEARCH", help="Only trials in these diseases.")] = None,
    sponsor: Annotated[str | None, typer.Option(metavar="SEARCH", help="Only trials with these sponsors.")] = None,
    advanced: Annotated[
        str | None, typer.Option("--filter", metavar="SEARCH", help="Only trials that match this expert search.")
    ] = None,
    unfiltered: Annotated[
        bool, typer.Option("--unfiltered", help="The files hold all of the registry's drug trials.")
    ] = False,
    api: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of the API.")] = None,
    pause: Annotated[float, typer.Option(metavar="SECONDS", min=0, max=60, help="Time between requests.")] = 1,
    pairs: Pairs = None,
) -> None:
    """Take drug trials from ClinicalTrials.gov, for use with --data FOLDER."""
    from analysis.cli import arguments, importing

    if not files:
        if unfiltered or pairs:
            raise InputError("--unfiltered and -p describe files, and none is named.")
        importing.from_api(importing.Query(condition, sponsor, advanced), out, api, pause)
    elif condition or sponsor or advanced or api:
        raise InputError("Files are imported whole. --condition, --sponsor, --filter and --api are for the API.")
    else:
        importing.from_files(files, out, arguments.read_settings(None, pairs or []), unfiltered)


@app.command()
def check(
    path: Annotated[
        str | None, typer.Argument(metavar="SOURCE", help="A project table, a registry download or an import.")
    ] = None,
    data: Data = None,
    assets: Assets = None,
    pairs: Pairs = None,
    file: SettingsFile = None,
    write: Annotated[Path | None, typer.Option(metavar="study.yml", help="Write a settings file to edit.")] = None,
) -> None:
    """Show how a table or a list is read: columns, outcomes, rows left out."""
    from analysis.cli import arguments
    from analysis.cli.check import check

    if path and data:
        raise InputError("Name the table once: as an argument or with --data.")
    settings = arguments.read_settings(file, pairs or [], data=path or data, assets=assets)
    if not settings.model_fields_set & {"data", "assets"}:
        raise InputError("Name a table to check, or a list with --assets.")
    check(settings, write)


@app.command()
def forecast(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .csv, .xlsx or .html file to write.")],
    data: Data = None,
    assets: Assets = None,
    previous: Previous = None,
    preset: Preset = None,
    pairs: Pairs = None,
    file: SettingsFile = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the forecasts alone, with no book."""
    from analysis.cli import arguments, files

    settings = arguments.read_settings(
        file, pairs or [], data=data, assets=assets, previous=previous, preset=preset, jobs=jobs, scheduler=scheduler
    )
    files.forecast(settings, out)
