"""Progress on standard error: live bars in a terminal, and plain lines in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from analysis.workers import reporting_to


class Terminal:
    """Shows the step that is running, and under it the fits that it is waiting for."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        self._bars = Progress(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)
        self._batches: dict[str, TaskID] = {}

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        started = time.monotonic()
        task = self._bars.add_task(label, total=None)
        try:
            with self._bars, reporting_to(self.advance):
                yield
        finally:
            self._bars.remove_task(task)
        self.tell(f"{label}: {time.monotonic() - started:.0f} s")

    def advance(self, title: str, done: int, total: int) -> None:
        if title not in self._batches:
            self._batches[title] = self._bars.add_task(title, total=total)
            if self._bars.disable:
                self.tell(f"  {title}: {total:,} to do")
        self._bars.update(self._batches[title], completed=done, description=f"  {title}: {done:,} of {total:,}")
        if done == total:
            self._bars.remove_task(self._batches.pop(title))

    def tell(self, message: str) -> None:
        self._console.print(message)
