"""Write a file or a folder so that it is either whole or not there."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from analysis.errors import InputError

DRAFT_PREFIX = ".draft-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An unused name beside `path`. What the block makes there is renamed to `path`, or removed if the block fails.

    `tempfile` would not do: what it makes is for the owner alone, and keeps those rights when it is renamed.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{DRAFT_PREFIX}{uuid.uuid4().hex[:12]}{path.suffix.lower()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """`replacing` for a file that the user asked for: a full disk or a locked file is a message that names it."""
    try:
        with replacing(path) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
