"""Execute chapters: each part of the book in a kernel of its own, and the front page last."""

import pickle
import time
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from itertools import count
from pathlib import Path

from joblib import cpu_count

from analysis.cache import Cache, digest
from analysis.data.table import ProjectTable
from analysis.exhibits import provenance
from analysis.publish import Reporter, engine, notebooks
from analysis.publish.kernel import Kernel
from analysis.publish.pages import Executed
from analysis.publish.parts import in_turn, side_by_side
from analysis.publish.processes import Processes
from analysis.publish.sources import PACKAGE, Sources
from analysis.settings import Settings

_DRAWING_LIBRARIES = ("matplotlib", "seaborn", "itables", "arviz-plots")
_MOST_SIDE_BY_SIDE = 40_000  # projects; on more, one part alone takes gigabytes


class Chapters:
    """The pages for one table and one set of settings, from the cache or else executed."""

    def __init__(self, sources: Sources, table: ProjectTable, settings: Settings, reporter: Reporter) -> None:
        self.record = provenance.record(table, settings)
        self._sources, self._table, self._settings, self._reporter = sources, table, settings, reporter
        self._inputs, self._cache = _inputs(table, settings), Cache()

    def run(self, names: list[str], processes: Processes, scratch: Path) -> dict[str, Executed]:
        """Each chapter's page."""
        pages = {}
        for name in names:
            with suppress(KeyError):
                pages[name] = self._cache[self._key(name)]
        missing, done = [name for name in names if name not in pages], count(1)
        table = scratch / "table.pickle"  # read once by the build, and not again by each chapter
        if missing:
            table.write_bytes(pickle.dumps((self._settings, self._table), pickle.HIGHEST_PROTOCOL))

        def run_part(kernel: Kernel, part: list[str], jobs: int | None) -> None:
            for name in part:
                started = time.monotonic()
                pages[name] = self._execute(name, kernel, jobs, table)
                self._reporter.tell(f"[{next(done)}/{len(missing)}] {name}: {time.monotonic() - started:.0f} s")

        parts = [part for whole in self._sources.parts() if (part := [name for name in whole if name in missing])]
        if len(parts) > 1 and self._cores > 1:
            # The longest part fits the most. The others get fewer workers, each of which holds a copy of the table.
            longest, *others = sorted(parts, key=len, reverse=True)
            run_parts = side_by_side if self._table.n_projects <= _MOST_SIDE_BY_SIDE else in_turn
            run_parts(run_part, [(longest, None), *((part, self._cores // 2) for part in others)], processes)
        run_part(processes.kernel, [name for name in missing if name not in pages], None)
        return pages

    def _execute(self, name: str, kernel: Kernel, jobs: int | None, table: Path) -> Executed:
        def listener(title: str, done: int, total: int) -> None:
            self._reporter.advance(f"{name}: {title}", done, total)

        key, parameters = self._key(name), notebooks.given(self._settings) | ({"jobs": jobs} if jobs else {})
        source = notebooks.read(self._sources.find(name))
        page = Executed(name, engine.execute(kernel, name, source, parameters, listener, table), [name])
        # A chapter reads a list of assets for itself. If that has changed since, the key is not this page's.
        if not page.differences(self.record):
            self._cache[key] = page
        return page

    def _key(self, name: str) -> tuple[object, ...]:
        return "chapter", name, digest(self._sources.find(name)), self.record, self._inputs

    @property
    def _cores(self) -> int:
        return self._settings.jobs or cpu_count()


def _inputs(table: ProjectTable, settings: Settings) -> tuple[object, ...]:
    """All that can change a chapter's page, beside its own source and the run's record."""
    code = sorted(path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    libraries = [version(name) for name in _DRAWING_LIBRARIES]
    day = settings.valuation_date or date.today()  # a list, or a table without dates, is valued as of today
    return table.source, table.left_out.to_json(), [digest(path) for path in code], libraries, day
