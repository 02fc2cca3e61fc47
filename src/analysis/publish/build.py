"""Run chapters or a fork, and refresh the book."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from analysis.data.table import ProjectTable
from analysis.exhibits import provenance
from analysis.publish import Reporter, engine, forks, notebooks, site
from analysis.publish.chapters import Chapters
from analysis.publish.folder import OutputFolder
from analysis.publish.pages import Executed
from analysis.publish.processes import Processes
from analysis.publish.sources import Sources
from analysis.settings import Settings

_SPHINX_PAGES = ("index", "genindex", "search")


@dataclass(frozen=True)
class Book:
    """The book in the folder `out`. Pages that a run leaves alone stay, and are marked if they are out of step."""

    out: Path
    reporter: Reporter
    sources: Sources = field(default_factory=Sources.installed)

    def run_chapters(
        self, names: list[str], table: ProjectTable, settings: Settings, started: Processes | None = None
    ) -> None:
        """Execute those of the chapters whose source, code, data or settings have changed, and compile the book."""
        folder = self._folder()
        with folder.locked(), started or Processes() as processes:
            _claim(folder, names)
            pages = self._kept_pages(folder)
            chapters = Chapters(self.sources, table, settings, self.reporter)
            with self.reporter.step("Chapters"):
                fresh = chapters.run(names, processes, folder.scratch)
            pages |= {name: self._reported(page) for name, page in fresh.items()}
            if not settings.show_projects:
                pages = self._without_projects(pages)
            self._publish(folder, pages, chapters.record, processes)

    def run_fork(self, source: Path, settings: Settings, own: dict[str, Any]) -> str:
        """Execute a notebook in its own folder, add it to the book, and return its page's name.

        It always runs, because it may read anything. `own` holds the parameters that are no settings.
        """
        folder = self._folder()
        builtin = source in self.sources.notebooks().values()
        target = [source.stem if builtin else str(source)]
        for name, value in own.items():
            target += ["-p", name, provenance.as_typed(value)]
        with folder.locked(), Processes(None if builtin else source.parent) as processes:
            processes.start()
            pages = self._kept_pages(folder)
            name = self._name_for(source, target[0], pages)
            _claim(folder, [name])
            with self.reporter.step(source.name):
                parameters = notebooks.given(settings) | own
                notebook = engine.execute(
                    processes.kernel, source.name, notebooks.read(source), parameters, self.reporter.advance
                )
            forks.make_whole(notebook, source.parent)
            pages[name] = self._reported(Executed(name, notebook, target))
            # A fork is a side question: where it differs from the chapters, it is the one to be marked.
            has_chapters = pages.keys() & set(self.sources.chapters())
            self._publish(folder, pages, folder.latest_run() if has_chapters else pages[name].record, processes)
        return name

    def _kept_pages(self, folder: OutputFolder) -> dict[str, Executed]:
        """The book's pages, without those whose notebook has been deleted."""
        pages, known = site.kept_pages(folder), self.sources.notebooks()
        gone = [name for name, page in pages.items() if not (page.target[0] in known or Path(page.target[0]).exists())]
        if gone:
            self.reporter.tell(f"Left out, because their notebooks are gone: {', '.join(gone)}")
        return {name: page for name, page in pages.items() if name not in gone}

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

    def _publish(
        self, folder: OutputFolder, pages: dict[str, Executed], latest: dict[str, Any] | None, processes: Processes
    ) -> None:
        options = [] if self.out == Path("_build") else ["--out", str(self.out)]
        with self.reporter.step("HTML"):
            processes.dismiss_kernels()
            warnings = site.write(self.sources, pages, latest, folder, options, processes.compiler)
            folder.publish()
        if warnings:
            self.reporter.tell(f"Jupyter Book warned:\n{warnings}")
        if stale := [name for name, page in pages.items() if page.differences(latest)]:
            self.reporter.tell(f"Marked as not from the latest run: {', '.join(sorted(stale))}")


def _claim(folder: OutputFolder, names: list[str]) -> None:
    """Find the likeliest clashes before any work is done. `publish` checks every file."""
    folder.claim(["run.json", "html/index.html", *(f"notebooks/{name}.ipynb" for name in names)])
