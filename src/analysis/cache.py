"""Results on disk, under a key that covers all that could change them."""

import hashlib
import os
import pickle
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels", "numba", "pymc", "pymc-bart", "arviz-stats")
# These only show results, so a change to them leaves cached results standing.
PRESENTATION = ("exhibits", "publish", "cli", "_sources")


def cache_folder() -> Path:
    """The user's cache folder, unless `PHASEBOOK_CACHE_DIR` names another. It can be deleted at any time."""
    return Path(os.environ.get("PHASEBOOK_CACHE_DIR") or platformdirs.user_cache_dir("phasebook")).absolute()


def library_versions() -> dict[str, str]:
    """The versions of Python and of the libraries that results depend on."""
    return {"python": sys.version.split()[0]} | {name: version(name) for name in LIBRARIES}


@cache
def code_fingerprint(package: Path = Path(__file__).parent) -> str:
    """A hash of the code that computes results, and of the libraries under it."""
    digest = hashlib.sha256(repr(library_versions()).encode())
    for path in sorted(package.rglob("*.py")):
        relative = path.relative_to(package)
        if Path(relative.parts[0]).stem not in PRESENTATION:
            digest.update(relative.as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


class Cache:
    """A mapping from keys to results. A key is any value whose `repr` says all about it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or cache_folder()) / "results"

    def __getitem__(self, key: object) -> Any:
        # zlib's checksum turns any damage into a miss, where a bare pickle could load a wrong number.
        try:
            return pickle.loads(zlib.decompress(self._path(key).read_bytes()))
        except (FileNotFoundError, zlib.error):
            raise KeyError(key) from None

    def __setitem__(self, key: object, result: Any) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # results reveal the user's data
        # Written aside and renamed, so that a kill or a second build never leaves half a file under the key.
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.write(zlib.compress(pickle.dumps(result, protocol=pickle.HIGHEST_PROTOCOL), level=1))
        Path(file.name).replace(self._path(key))

    def fetch[T](self, key: object, compute: Callable[[], T]) -> T:
        """The result under `key`, computed and stored if it is not there yet."""
        with suppress(KeyError):
            return self[key]
        result = self[key] = compute()
        return result

    def _path(self, key: object) -> Path:
        return self.folder / hashlib.sha256(repr((code_fingerprint(), key)).encode()).hexdigest()
