"""The commands that write a book."""

from pathlib import Path
from typing import Any

from analysis.cli import arguments
from analysis.cli.progress import Terminal
from analysis.data.sources import load_table
from analysis.publish import notebooks
from analysis.publish.build import Book
from analysis.settings import Settings


def build(settings: Settings, out: Path) -> None:
    book = Book(out, Terminal())
    _run_chapters(book, book.sources.chapters(), settings)
    _point_to(book, "index")


def run(name: str, file: Path | None, pairs: list[tuple[str, str]], out: Path, **flags: Any) -> None:
    book = Book(out, Terminal())
    source = book.sources.find(name)
    if name in book.sources.chapters():
        _run_chapters(book, [name], arguments.read_settings(file, pairs, **flags))
    else:
        pairs, own = arguments.split_own(pairs, notebooks.parameters(notebooks.read(source)))
        settings = arguments.read_settings(file, pairs, **flags)
        arguments.require_files(settings)
        name = book.run_fork(source, settings, own)
    _point_to(book, name)


def _run_chapters(book: Book, names: list[str], settings: Settings) -> None:
    with book.reporter.step("Data"):
        table = load_table(settings)
        arguments.require_portfolio(settings, table)
        arguments.require_cluster(settings)
    book.run_chapters(names, table, settings)


def _point_to(book: Book, page: str) -> None:
    print(f"The book is ready: {(book.out / 'html' / f'{page}.html').absolute().as_uri()}")
