"""A table with its settings, and the one way in which work on it is seeded, cached and spread over cores.

A cached function is handed just what its key names: the table, its arguments, and the settings that it asks for.
Arguments are numbers, strings, dates, and tuples or frozen dataclasses of those.
"""

import zlib
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

from analysis.cache import Cache
from analysis.data.table import ProjectTable
from analysis.settings import Settings
from analysis.workers import run_all, run_here


def seed_for(*purpose: str | int) -> int:
    """A seed that depends on its purpose alone, never on what else runs or in which order."""
    return zlib.crc32(repr(purpose).encode()) >> 1


@dataclass(frozen=True)
class Experiment:
    """What every analysis starts from."""

    table: ProjectTable
    settings: Settings
    cache: Cache = field(default_factory=Cache)

    def cached[T](self, function: Callable[..., T], *arguments: Hashable, uses: Collection[str] = ()) -> T:
        """`function(experiment, *arguments)`, from the cache or else computed here.

        The experiment that it gets has only the settings that it `uses`. Reading another is an `AttributeError`.
        """
        used = {name: getattr(self.settings, name) for name in sorted(uses)}
        narrowed = SimpleNamespace(**used, jobs=self.settings.jobs, scheduler=self.settings.scheduler)
        compute = partial(function, replace(self, settings=cast(Settings, narrowed)), *arguments)
        return self.cache.fetch((self.key(function, *arguments), used), partial(run_here, compute))

    def map[T](self, function: Callable[..., T], calls: Sequence[tuple[Hashable, ...]], title: str) -> list[T]:
        """`function(table, *arguments)` for each tuple in `calls`, from the cache or else computed in parallel."""
        found = self._gather(function, partial(_alone, function), {call: [()] for call in calls}, title)
        return [found[call, ()] for call in calls]

    def map_batches[S: Hashable, I: Hashable, T](
        self, function: Callable[[ProjectTable, S, Sequence[I]], list[T]], batches: Mapping[S, Sequence[I]], title: str
    ) -> dict[tuple[S, I], T]:
        """A result for each item of each batch, cached alone. A batch's missing items make one job."""
        return self._gather(function, function, batches, title)

    def run(self, jobs: Sequence[Callable[[], Any]], title: str) -> Iterator[tuple[int, Any]]:
        """Yield each job's position and result as it finishes."""
        workers, scheduler = self.settings.jobs, self.settings.scheduler
        return run_all(jobs, title=title, workers=workers, scheduler=scheduler)

    def key(self, function: Callable[..., Any], *arguments: Hashable) -> tuple[object, ...]:
        """The cache key of a call."""
        # Both would carry something that the key cannot see: an object's state, or the rows that `repr` leaves out.
        if getattr(function, "__closure__", None) or hasattr(function, "__self__"):
            raise TypeError(f"Only a plain function can be cached, not {function!r}.")
        hash(arguments)
        return self.table.fingerprint, function.__module__, function.__qualname__, arguments

    def _gather(self, function: Callable[..., Any], job: Callable[..., Any], batches: Mapping, title: str) -> dict:
        results: dict[tuple, Any] = {}
        for shared, items in batches.items():
            for item in items:
                with suppress(KeyError):
                    results[shared, item] = self.cache[self.key(function, shared, item)]
        missing = [(shared, [i for i in items if (shared, i) not in results]) for shared, items in batches.items()]
        missing = [(shared, items) for shared, items in missing if items]
        for position, computed in self.run([partial(job, self.table, *batch) for batch in missing], title):
            shared, items = missing[position]
            for item, result in zip(items, computed, strict=True):
                results[shared, item] = self.cache[self.key(function, shared, item)] = result
        return results


def _alone[T](function: Callable[..., T], table: ProjectTable, arguments: tuple, _: object) -> list[T]:
    return [function(table, *arguments)]
