"""Run chapters or a fork, and refresh the book."""

import re
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, Protocol

from analysis.cache import Cache
from analysis.data.table import ProjectTable
from analysis.exhibits import provenance
from analysis.publish import notebooks, site
from analysis.publish.folder import OutputFolder, digest
from analysis.publish.kernel import Kernel
from analysis.publish.pages import Executed
from analysis.publish.sources import PACKAGE, Sources, input_files
from analysis.settings import Settings

_SPHINX_PAGES = ("index", "genindex", "search")
_DRAWING_LIBRARIES = ("matplotlib", "seaborn", "itables")


class Reporter(Protocol):
    """Whoever follows a build."""

    def step(self, label: str) -> AbstractContextManager[None]: ...
    def advance(self, title: str, done: int, total: int) -> None: ...
    def tell(self, message: str) -> None: ...


@dataclass(frozen=True)
class Book:
    """The book in the folder `out`. Pages that a run leaves alone stay, and are marked if they are out of step."""

    out: Path
    reporter: Reporter
    sources: Sources = field(default_factory=Sources.installed)

    def run_chapters(self, names: list[str], table: ProjectTable, settings: Settings) -> None:
        """Execute those of the chapters whose source, code, data or settings have changed, and compile the book."""
        folder, record = self._folder(), provenance.record(table, settings)
        inputs = _inputs(table, settings)
        with folder.locked():
            _claim(folder, names)
            pages = site.kept_pages(folder)
            with Kernel(folder.scratch, self.reporter.advance) as kernel:
                for number, name in enumerate(names, start=1):
                    with self.reporter.step(f"[{number}/{len(names)}] {name}"):
                        page = _chapter(kernel, self.sources.find(name), settings, record, inputs)
                    pages[name] = self._reported(page)
            if not settings.show_projects:
                pages = self._without_projects(pages)
            self._publish(folder, pages, record)

    def run_fork(self, source: Path, settings: Settings, own: dict[str, Any]) -> str:
        """Execute a notebook in its own folder, add it to the book, and return its page's name.

        It always runs, because it may read anything. `own` holds the parameters that are no settings.
        """
        folder = self._folder()
        builtin = source in self.sources.notebooks().values()
        target = [source.stem if builtin else str(source)]
        for name, value in own.items():
            target += ["-p", name, provenance.as_typed(value)]
        with folder.locked():
            pages = site.kept_pages(folder)
            name = self._name_for(source, target[0], pages)
            _claim(folder, [name])
            with (
                Kernel(folder.scratch if builtin else source.parent, self.reporter.advance) as kernel,
                self.reporter.step(source.name),
            ):
                notebook = kernel.execute(source.name, notebooks.read(source), notebooks.given(settings) | own)
            pages[name] = self._reported(Executed(name, notebook, target))
            # A fork is a side question: where it differs from the chapters, it is the one to be marked.
            has_chapters = pages.keys() & set(self.sources.chapters())
            self._publish(folder, pages, site.latest_run(folder) if has_chapters else pages[name].record)
        return name

    def _folder(self) -> OutputFolder:
        return OutputFolder(self.out.absolute(), self.reporter.tell)

    def _without_projects(self, pages: dict[str, Executed]) -> dict[str, Executed]:
        """A mark on an older page would not keep licensed rows out of the book, so the page goes."""
        if showing := sorted(name for name, page in pages.items() if page.may_show_projects):
            self.reporter.tell(f"Left out, because they may show single projects: {', '.join(showing)}")
        return {name: page for name, page in pages.items() if name not in showing}

    def _name_for(self, source: Path, target: str, pages: dict[str, Executed]) -> str:
        """The file's own name, numbered if another page has it."""
        taken = {*self.sources.pages(), *_SPHINX_PAGES, *(n for n, page in pages.items() if page.target[0] != target)}
        stem = re.sub(r"\W+", "-", source.stem.lower()).strip("-_") or "notebook"
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name not in taken)

    def _reported(self, page: Executed) -> Executed:
        if page.warnings:
            self.reporter.tell(f"{page.name} warned:\n{page.warnings}")
        return page

    def _publish(self, folder: OutputFolder, pages: dict[str, Executed], latest: dict[str, Any] | None) -> None:
        options = [] if self.out == Path("_build") else ["--out", str(self.out)]
        with self.reporter.step("HTML"):
            warnings = site.write(self.sources, pages, latest, folder, options)
            folder.publish()
        if warnings:
            self.reporter.tell(f"Jupyter Book warned:\n{warnings}")
        if stale := [name for name, page in pages.items() if page.differences(latest)]:
            self.reporter.tell(f"Marked as not from the latest run: {', '.join(sorted(stale))}")


def _chapter(kernel: Kernel, source: Path, settings: Settings, record: dict[str, Any], inputs: object) -> Executed:
    """The chapter's page, from the cache or else executed."""
    name, cache = source.stem, Cache()
    key = ("chapter", name, digest(source), record, inputs)
    with suppress(KeyError):
        return cache[key]
    page = Executed(name, kernel.execute(name, notebooks.read(source), notebooks.given(settings)), [name])
    # A chapter reads the table for itself. If the file has changed since the build began, the key is not this page's.
    if not page.differences(record):
        cache[key] = page
    return page


def _inputs(table: ProjectTable, settings: Settings) -> tuple[object, ...]:
    """All that can change a chapter's page, beside its own source and the run's record."""
    code = sorted(path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    files = [digest(path) for path in [*code, *input_files(settings)]]
    return table.source, files, [version(name) for name in _DRAWING_LIBRARIES]


def _claim(folder: OutputFolder, names: list[str]) -> None:
    """Find the likeliest clashes before any work is done. `publish` checks every file."""
    folder.claim(["run.json", "html/index.html", *(f"notebooks/{name}.ipynb" for name in names)])
