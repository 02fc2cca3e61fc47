"""Results on disk, under a key that covers all that could change them."""

import hashlib
import io
import os
import pickle
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs
import pyarrow as pa

from analysis.atomic import replacing
from analysis.errors import InputWarning

MAX_BYTES = 2 * 10**9
LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels", "numba", "pymc", "pymc-bart", "arviz-stats")
# These only show results, so a change to them leaves cached results standing.
PRESENTATION = ("exhibits", "publish", "cli", "_sources")
_SOURCES = (".py", ".yml", ".csv", ".sha256")  # the dictionaries count as code


def cache_folder() -> Path:
    """The user's cache folder, unless `PHASEBOOK_CACHE_DIR` names another. It can be deleted at any time."""
    return Path(os.environ.get("PHASEBOOK_CACHE_DIR") or platformdirs.user_cache_dir("phasebook")).absolute()


def digest(path: Path) -> str:
    """A hash of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def library_versions() -> dict[str, str]:
    """The versions of Python and of the libraries that results depend on."""
    return {"python": sys.version.split()[0]} | {name: version(name) for name in LIBRARIES}


@cache
def code_fingerprint(package: Path = Path(__file__).parent) -> str:
    """A hash of the code that computes results, and of the libraries under it."""
    hashed = hashlib.sha256(repr(library_versions()).encode())
    for path in sorted(path for path in package.rglob("*.*") if path.suffix in _SOURCES):
        relative = path.relative_to(package)
        if Path(relative.parts[0]).stem not in PRESENTATION:
            hashed.update(relative.as_posix().encode() + path.read_bytes())
    return hashed.hexdigest()


class Cache:
    """A mapping from keys to results. A key is any value whose `repr` says all about it.

    It holds about `max_bytes` at most, and drops the least recently used results first. Work goes on without it.
    """

    def __init__(self, folder: Path | None = None, max_bytes: int = MAX_BYTES) -> None:
        self.folder, self.max_bytes = (folder or cache_folder()) / "results", max_bytes
        self._room = 0  # bytes that may be written before the folder is measured again

    def __getitem__(self, key: object) -> Any:
        path = self._path(key)
        try:  # zlib's checksum turns any damage into a miss, where a bare pickle could load a wrong number
            stored = zlib.decompress(path.read_bytes())
        except OSError, zlib.error:
            raise KeyError(key) from None
        with suppress(OSError):  # a read-only cache still answers
            os.utime(path)
        return _unpacked(stored)

    def __setitem__(self, key: object, result: Any) -> None:
        stored = zlib.compress(_packed(result), level=0)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # results reveal the user's data
            self._make_room(len(stored))
            with replacing(self._path(key)) as draft:
                draft.write_bytes(stored)
        except OSError as error:
            advice = "Work goes on without it, more slowly. PHASEBOOK_CACHE_DIR can name another folder."
            warnings.warn(f"Cannot write to the cache: {error.strerror}. {advice}", InputWarning, stacklevel=1)

    def fetch[T](self, key: object, compute: Callable[[], T]) -> T:
        """The result under `key`, computed and stored if it is not there yet."""
        with suppress(KeyError):
            return self[key]
        result = self[key] = compute()
        return result

    def _make_room(self, size: int) -> None:
        if size > self._room:
            self._room = max(size, self.max_bytes // 10)
            kept = self._room
            for status, path in sorted(_files(self.folder), key=lambda file: -file[0].st_mtime_ns):
                if (kept := kept + status.st_size) > self.max_bytes:
                    path.unlink(missing_ok=True)
        self._room -= size

    def _path(self, key: object) -> Path:
        return self.folder / hashlib.sha256(repr((code_fingerprint(), key)).encode()).hexdigest()


def _packed(result: Any) -> pa.Buffer:
    """Zstandard is ten times as quick as zlib, and a stream never holds the whole pickle."""
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        pickle.dump(result, stream, pickle.HIGHEST_PROTOCOL)
    return sink.getvalue()


def _unpacked(stored: bytes) -> Any:
    return pickle.load(io.BufferedReader(pa.CompressedInputStream(pa.BufferReader(stored), "zstd")))


def _files(folder: Path) -> Iterator[tuple[os.stat_result, Path]]:
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # another run has just dropped it
            yield path.stat(), path
