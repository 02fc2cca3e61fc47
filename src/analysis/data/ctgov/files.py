"""Tell the registry's downloads from other files, and read any of them."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import batched
from pathlib import Path

import pandas as pd
from pandas.errors import EmptyDataError, ParserError

from analysis.data.ctgov import aact, api_json, folder, site_csv, store
from analysis.data.ctgov.aact import File
from analysis.data.ctgov.records import Studies, Tables
from analysis.errors import InputError
from analysis.settings import Settings

# No download says which search made it, so none can be taken for the whole registry unless the user says so.
SELECTION = "the studies of a download, which may be any search's results"
MAX_JSON_BYTES = 500 * 10**6  # a file is parsed whole, in about six times its size
_BATCH = 2000
_DAMAGE = (json.JSONDecodeError, UnicodeError, ParserError, EmptyDataError, zipfile.BadZipFile, zlib.error)


def recognises(path: Path) -> bool:
    """Whether `path` is for `read`. A folder, an archive or JSON cannot be a table of projects."""
    return path.is_dir() or path.suffix.lower() in (".json", ".zip") or site_csv.is_download(path)


def read(path: Path, settings: Settings | None = None) -> Studies:
    """The newest snapshot of an import, one of its snapshots, or a download."""
    if (path / store.MANIFEST).is_file():
        return store.load(path)
    if folder.is_import(path):
        return folder.newest(path)
    return read_downloads([path], settings or Settings())


def read_downloads(paths: Iterable[Path], settings: Settings, unfiltered: bool = False) -> Studies:
    """JSON, the site's CSV and AACT's tables, as files, in folders or in archives."""
    paths = list(paths)
    with ExitStack() as archives:
        files = [file for path in paths for file in _files(path, archives)]
        tables = [file for file in files if aact.is_table(file)]
        parts = list(_json_parts(file for file in files if _is_json(file)))
        for file in files:
            if isinstance(file, Path) and not (aact.is_table(file) or _is_json(file)):
                with _reading(file):
                    parts.append(site_csv.read_download(file, settings))
        with _reading(", ".join(map(str, paths))):
            parts += [aact.read_aact(tables)] if tables else []
            known_at = pd.Timestamp(settings.known_at) if settings.known_at else None
            return Studies.of(parts, known_at, () if unfiltered else (SELECTION,))


def _files(path: Path, archives: ExitStack) -> list[File]:
    """The file itself, or the registry's files in a folder or an archive."""
    with _reading(path):
        if not path.exists():
            raise InputError("there is no such file or folder")
        if path.is_dir():
            inside: list[File] = [*sorted(path.iterdir())]
        elif path.suffix.lower() == ".zip":
            archive = archives.enter_context(zipfile.ZipFile(path))
            root = zipfile.Path(archive)
            inside = [root / name for name in archive.namelist()]
        else:
            return [path]
        if found := [file for file in inside if not file.name.startswith(".") and _is_download(file)]:
            return found
        raise InputError("it holds no import, no studies in JSON and none of AACT's tables")


def _is_download(file: File) -> bool:
    return _is_json(file) or aact.is_table(file) or (isinstance(file, Path) and site_csv.is_download(file))


def _is_json(file: File) -> bool:
    return file.name.lower().endswith(".json")


def _json_parts(files: Iterable[File]) -> Iterator[Tables]:
    """In batches, as the site's archive has a file for each study."""
    for batch in batched(((file, study) for file in files for study in _json_studies(file)), _BATCH, strict=False):
        first, last = batch[0][0], batch[-1][0]
        with _reading(first if first is last else f"one of {first} to {last.name}"):
            tables = api_json.read_studies(study for _, study in batch)
        yield tables


def _json_studies(file: File) -> list[api_json.Record]:
    with _reading(file), file.open("rb") as stream:
        size = file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
        if size > MAX_JSON_BYTES:
            raise InputError(f"it is over {MAX_JSON_BYTES // 10**6} MB. Download a ZIP with a file for each study")
        return api_json.studies_in(json.load(stream))


@contextmanager
def _reading(name: object) -> Iterator[None]:
    try:
        yield
    except (InputError, *_DAMAGE) as error:
        raise InputError(f"Cannot read {name}: {str(error).strip().rstrip('.')}.") from None
