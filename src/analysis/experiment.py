"""A table with its settings, and the one way in which work on it is seeded, cached and spread over cores."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from analysis.cache import Cache
from analysis.data.table import ProjectTable
from analysis.settings import Settings
from analysis.workers import run_all


def seed_for(*purpose: str | int) -> int:
    """A seed that depends on its purpose alone, never on what else runs or in which order."""
    return zlib.crc32(repr(purpose).encode()) >> 1


@dataclass(frozen=True)
class Experiment:
    """What every analysis starts from."""

    table: ProjectTable
    settings: Settings
    cache: Cache = field(default_factory=Cache)

    def key(self, function: Callable[..., Any], *arguments: object) -> tuple[object, ...]:
        """The cache key of `function(table, *arguments)`."""
        return self.table.fingerprint, function.__module__, function.__qualname__, arguments

    def run(self, jobs: Sequence[Callable[[], Any]], title: str, threaded: bool = False) -> Iterator[tuple[int, Any]]:
        """Yield each job's position and result as it finishes."""
        workers, scheduler = self.settings.jobs, self.settings.scheduler
        return run_all(jobs, title=title, workers=workers, scheduler=scheduler, threaded=threaded)

    def map[T](self, function: Callable[..., T], calls: Sequence[tuple[object, ...]], title: str) -> list[T]:
        """`function(table, *arguments)` for each tuple in `calls`, from the cache or else computed in parallel.

        The function never sees the settings: whatever matters to it is an argument, and so part of its key.
        Arguments are numbers, strings, tuples and frozen dataclasses of those.
        """
        results: dict[int, T] = {}
        missing = []
        for position, arguments in enumerate(calls):
            try:
                results[position] = self.cache[self.key(function, *arguments)]
            except KeyError:
                missing.append(position)
        for finished, result in self.run([partial(function, self.table, *calls[p]) for p in missing], title):
            position = missing[finished]
            results[position] = self.cache[self.key(function, *calls[position])] = result
        return [results[position] for position in range(len(calls))]
