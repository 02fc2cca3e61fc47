"""The folder of an import: a snapshot for each date, none of which is ever changed or removed."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from analysis.atomic import DRAFT_PREFIX, writing
from analysis.data.ctgov import store
from analysis.data.ctgov.records import Studies
from analysis.errors import InputError

UNFINISHED = ".unfinished"  # the pages of an import that was interrupted
_LOCK = ".lock"
_SNAPSHOT = re.compile(r"(\d{4}-\d\d-\d\d)(?:\.(\d+))?")  # a second one of the same date ends in `.2`


def snapshots(folder: Path) -> list[Path]:
    """The folder's snapshots, oldest first."""
    named = (_SNAPSHOT.fullmatch(path.name) for path in folder.glob("*") if (path / store.MANIFEST).is_file())
    return [folder / name[0] for name in sorted(filter(None, named), key=lambda name: (name[1], int(name[2] or 1)))]


def is_import(folder: Path) -> bool:
    return folder.is_dir() and bool(snapshots(folder) or (folder / UNFINISHED).exists())


def newest(folder: Path) -> Studies:
    if not (found := snapshots(folder)):
        raise InputError(f"The import into {folder} did not finish. Run the same `phasebook import` again.")
    return store.load(found[-1])


@contextmanager
def adding_to(folder: Path, filters: tuple[str, ...]) -> Iterator[None]:
    """Hold the folder for one import. Its snapshots are of one selection, so that a newer one stands for an older."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and an import needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another import is writing to {folder}.") from None
    with held:
        for earlier in snapshots(folder)[-1:]:
            if (before := store.filters_of(earlier)) != filters:
                raise InputError(
                    f"{folder} holds {_selection(before)}, and this import is of {_selection(filters)}. "
                    "Give --out another folder."
                )
        for draft in folder.glob(f"{DRAFT_PREFIX}*"):  # left by a kill
            shutil.rmtree(draft, ignore_errors=True)
        yield


def add(studies: Studies, folder: Path) -> Path:
    """The snapshot that holds `studies`: a new one, unless the last of their date is the same."""
    day = f"{studies.known_at:%Y-%m-%d}"
    same_day = [path for path in snapshots(folder) if path.name.startswith(day)]
    if same_day and store.holds(same_day[-1], studies):
        return same_day[-1]
    numbers = (int(path.suffix[1:] or 1) for path in same_day)
    path = folder / (f"{day}.{max(numbers) + 1}" if same_day else day)
    with writing(path) as draft:
        store.save(studies, draft)
    return path


def _selection(filters: tuple[str, ...]) -> str:
    return "; ".join(filters) or "all drug trials"
