"""Execute chapters: the parts of the book side by side, each in a kernel of its own, and the front page last."""

import pickle
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from datetime import date
from importlib.metadata import version
from itertools import count
from pathlib import Path

from joblib import cpu_count

from analysis.cache import Cache
from analysis.data.table import ProjectTable
from analysis.exhibits import provenance
from analysis.publish import Reporter, engine, notebooks
from analysis.publish.folder import digest
from analysis.publish.kernel import Kernel
from analysis.publish.pages import Executed
from analysis.publish.processes import Processes
from analysis.publish.sources import PACKAGE, Sources
from analysis.settings import Settings

_DRAWING_LIBRARIES = ("matplotlib", "seaborn", "itables", "arviz-plots")


class Chapters:
    """The pages for one table and one set of settings, from the cache or else executed."""

    def __init__(
        self, sources: Sources, table: ProjectTable, settings: Settings, scratch: Path, reporter: Reporter
    ) -> None:
        self.record = provenance.record(table, settings)
        self._sources, self._settings, self._reporter = sources, settings, reporter
        self._inputs = _inputs(table, settings)
        self._table = scratch / "table.pickle"  # read here once, and not again by each chapter
        self._table.write_bytes(pickle.dumps((settings, table), pickle.HIGHEST_PROTOCOL))

    def run(self, names: list[str], processes: Processes) -> dict[str, Executed]:
        """Each chapter's page. While one part draws its figures or imports a library, another has the cores."""
        cores, pages, done = self._settings.jobs or cpu_count(), {}, count(1)

        def run_part(part: list[str], kernel: Kernel, jobs: int | None) -> None:
            for name in part:
                started = time.monotonic()
                pages[name] = self._page(name, kernel, jobs)
                self._reporter.tell(f"[{next(done)}/{len(names)}] {name}: {time.monotonic() - started:.0f} s")

        parts = [part for whole in self._sources.parts() if (part := [name for name in whole if name in names])]
        if cores > 1 and len(parts) > 1:
            kernels = [processes.kernel, *(processes.another_kernel() for _ in parts[1:])]
            # The longest part fits the most. The others get fewer workers, each of which holds a copy of the table.
            jobs = [self._settings.jobs, *[cores // 2] * (len(parts) - 1)]
            with ThreadPoolExecutor(len(parts)) as threads:
                running = [
                    threads.submit(run_part, *work)
                    for work in zip(sorted(parts, key=len)[::-1], kernels, jobs, strict=True)
                ]
                try:
                    for part in as_completed(running):
                        part.result()
                except BaseException:
                    for kernel in kernels:
                        kernel.close()
                    raise
        run_part([name for name in names if name not in pages], processes.kernel, self._settings.jobs)
        return pages

    def _page(self, name: str, kernel: Kernel, jobs: int | None) -> Executed:
        source, cache = self._sources.find(name), Cache()
        key = ("chapter", name, digest(source), self.record, self._inputs)
        with suppress(KeyError):
            return cache[key]
        notebook = engine.execute(
            kernel,
            name,
            notebooks.read(source),
            notebooks.given(self._settings) | ({"jobs": jobs} if jobs else {}),
            lambda title, done, total: self._reporter.advance(f"{name}: {title}", done, total),
            self._table,
        )
        page = Executed(name, notebook, [name])
        # A chapter reads a list of assets for itself. If that has changed since, the key is not this page's.
        if not page.differences(self.record):
            cache[key] = page
        return page


def _inputs(table: ProjectTable, settings: Settings) -> tuple[object, ...]:
    """All that can change a chapter's page, beside its own source and the run's record."""
    code = sorted(path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    libraries = [version(name) for name in _DRAWING_LIBRARIES]
    day = settings.valuation_date or date.today()  # a list, or a table without dates, is valued as of today
    return table.source, table.left_out.to_json(), [digest(path) for path in code], libraries, day
