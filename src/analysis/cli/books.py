"""The commands that write a book."""

import ast
from collections.abc import Collection
from pathlib import Path
from typing import Any

from analysis.cli import arguments
from analysis.cli.progress import Terminal
from analysis.publish.folder import OutputFolder
from analysis.publish.processes import Processes
from analysis.publish.sources import Sources
from analysis.settings import Settings


def build(settings: Settings, out: Path) -> None:
    _run_chapters(Sources.installed().chapters(), settings, out)
    _point_to(out, "index")


def run(name: str, file: Path | None, pairs: list[tuple[str, str]], out: Path, **flags: Any) -> None:
    sources = Sources.installed()
    if name in sources.chapters():
        _run_chapters([name], arguments.read_settings(file, pairs, **flags), out)
    else:
        name = _run_fork(sources.find(name), file, pairs, out, flags)
    _point_to(out, name)


def _run_chapters(names: list[str], settings: Settings, out: Path) -> None:
    terminal = Terminal()
    settings = _with_the_books_data(settings, out, terminal)
    with Processes() as processes:
        if not _may_be_unchanged(names, settings, out):
            processes.start()  # their imports pass while ours do
        from analysis.data.sources import load_table
        from analysis.publish.build import Book

        with terminal.step("Data"):
            table = load_table(settings)
            arguments.require_portfolio(settings, table)
            arguments.require_cluster(settings)
        Book(out, terminal).run_chapters(names, table, settings, processes)


def _run_fork(source: Path, file: Path | None, pairs: list[tuple[str, str]], out: Path, flags: dict[str, Any]) -> str:
    from analysis.publish import notebooks
    from analysis.publish.build import Book

    terminal, declared = Terminal(), notebooks.parameters(notebooks.read(source))
    pairs, own = arguments.split_own(pairs, declared)
    remembered = [name for name, value in declared.items() if ast.unparse(value) != "None"]
    settings = _with_the_books_data(arguments.read_settings(file, pairs, **flags), out, terminal, remembered)
    arguments.require_files(settings)
    return Book(out, terminal).run_fork(source, settings, own)


def _may_be_unchanged(names: list[str], settings: Settings, out: Path) -> bool:
    """Whether the book has these pages for these settings already, so that it may need no kernel at all."""
    latest = OutputFolder(out, print).latest_run()
    same = latest and latest["settings"].items() <= settings.model_dump(mode="json").items()
    return bool(same) and all((out / "notebooks" / f"{name}.ipynb").exists() for name in names)


def _with_the_books_data(settings: Settings, out: Path, terminal: Terminal, own: Collection[str] = ()) -> Settings:
    latest = OutputFolder(out, terminal.tell).latest_run()
    kept = arguments.kept_from(latest["settings"] if latest else {}, settings, own)
    if not kept:
        return settings
    told = ", ".join(f"{name} {value}" if name == "data" else name for name, value in kept.items())
    terminal.tell(f"Kept from the book in {out}: {told}. Name --data to start afresh.")
    return Settings.parse(kept | settings.model_dump(mode="json", include=settings.model_fields_set))


def _point_to(out: Path, page: str) -> None:
    print(f"The book is ready: {(out / 'html' / f'{page}.html').absolute().as_uri()}")
