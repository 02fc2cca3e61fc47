"""The output folder. It changes only when a new book is complete, and only in files that Phasebook wrote."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from analysis.cache import digest
from analysis.errors import InputError

STATE = ".phasebook"
# Executed notebooks as the next run reads them. Those in notebooks/ are the reader's to open and change.
KEPT = f"{STATE}/pages"
_MANIFEST = f"{STATE}/files.json"  # each file that Phasebook wrote, with its hash


class OutputFolder:
    """A book is written to `draft`, and `publish` moves it into place."""

    def __init__(self, root: Path, tell: Callable[[str], None]) -> None:
        self.root = root
        self.scratch = root / STATE / "scratch"
        self.draft = self.scratch / "draft"
        self.stage = root / STATE / "stage"
        self._ready = root / STATE / "ready"
        self._tell = tell

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Have the folder to ourselves, in the state that the last complete build meant it to have."""
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"--out needs a folder, and {self.root} is a file.")
        (self.root / STATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / STATE / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            self._tell(f"Waiting for another build in {self.root}")
            lock.acquire()
        try:
            self._move_in()
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.draft.mkdir(parents=True)
            yield
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
            lock.release()

    def claim(self, names: Iterable[str]) -> None:
        """Refuse to go on if writing these files would replace anything that Phasebook did not write."""
        ours = _manifest(self.root)
        for name in names:
            path = self.root / name
            if name in ours and path.is_file():
                continue
            blocked = [parent for parent in path.parents if parent.is_file()]
            if path.is_dir() or (path.exists() and name not in ours):
                blocked.append(path)
            if blocked:
                raise InputError(f"{blocked[0]} is in the way, and Phasebook did not write it. Move it or use --out.")

    def intact(self, pattern: str) -> list[Path]:
        """The files that match `pattern` and are still as Phasebook wrote them."""
        ours = _manifest(self.root)
        paths = sorted(self.root.glob(pattern))
        return [path for path in paths if digest(path) == ours.get(path.relative_to(self.root).as_posix())]

    def latest_run(self) -> dict[str, Any] | None:
        """The record that the book holds its pages against."""
        return next((json.loads(path.read_bytes()) for path in self.intact(f"{KEPT}/latest.json")), None)

    def publish(self) -> None:
        """Replace the previous book with the draft."""
        paths = sorted(path for path in self.draft.rglob("*") if path.is_file())
        files = {path.relative_to(self.draft).as_posix(): digest(path) for path in paths}
        self.claim(files)
        (self.draft / STATE).mkdir(exist_ok=True)
        (self.draft / _MANIFEST).write_text(json.dumps(files), encoding="utf-8")
        self.draft.rename(self._ready)  # from here on, the next run finishes what a kill interrupts
        self._move_in()

    def _move_in(self) -> None:
        """Move a ready book into place, by renames alone. Safe to repeat after an interruption at any point."""
        if (self._ready / _MANIFEST).exists():
            old, new = _manifest(self.root), _manifest(self._ready)
            arriving = [name for name in new if (self._ready / name).exists()]
            leaving = old.keys() - new.keys()
            for name in [*arriving, *leaving]:
                self._rescue(self.root / name, old.get(name))
            for name in leaving:
                (self.root / name).unlink(missing_ok=True)
            for name in [*arriving, _MANIFEST]:
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                (self._ready / name).replace(self.root / name)
        shutil.rmtree(self._ready, ignore_errors=True)

    def _rescue(self, path: Path, written: str | None) -> None:
        """Move a file aside if someone has changed it since Phasebook wrote it."""
        if path.is_file() and digest(path) != written:
            spares = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            spare = path.rename(next(spare for spare in spares if not spare.exists()))
            self._tell(f"{path} had been edited. Your version is now {spare.name}")


def _manifest(root: Path) -> dict[str, str]:
    path = root / _MANIFEST
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        raise InputError(
            f"{path} is damaged, so Phasebook cannot tell its files from yours. Use a new --out."
        ) from None
