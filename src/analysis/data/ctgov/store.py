"""One `Studies` on disk: a Parquet file for each table, and `snapshot.json`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow

from analysis.data.ctgov.records import COLUMNS, Studies, Tables
from analysis.errors import InputError

FORMAT = 1
MANIFEST = "snapshot.json"


def save(studies: Studies, folder: Path) -> None:
    """The manifest is written last, so a folder that has one is whole."""
    save_tables(studies.tables(), folder)
    manifest = {
        "format": FORMAT,
        "known_at": f"{studies.known_at:%Y-%m-%d}",
        "filters": studies.filters,
        "rows": {name: len(table) for name, table in studies.tables().items()},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def load(folder: Path) -> Studies:
    with _manifest(folder) as manifest:
        tables = load_tables(folder)
        if manifest["rows"] != {name: len(table) for name, table in tables.items()}:
            raise InputError(f"its tables do not have the rows that {MANIFEST} lists")
        return Studies(**tables, known_at=pd.Timestamp(manifest["known_at"]), filters=tuple(manifest["filters"]))


def filters_of(folder: Path) -> tuple[str, ...]:
    with _manifest(folder) as manifest:
        return tuple(manifest["filters"])


def holds(folder: Path, studies: Studies) -> bool:
    """Whether the snapshot has these very records."""
    with _manifest(folder):
        return all(pd.read_parquet(folder / f"{name}.parquet").equals(rows) for name, rows in studies.tables().items())


@contextmanager
def _manifest(folder: Path) -> Iterator[dict[str, Any]]:
    """Damage that shows inside the block is a message that names the snapshot."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise InputError(
                f"it has format {manifest['format']}, and this Phasebook reads {FORMAT}. Upgrade Phasebook"
            )
        yield manifest
    except (OSError, ValueError, KeyError, TypeError, pyarrow.ArrowException) as error:
        raise InputError(f"Cannot read the snapshot {folder}: {str(error).rstrip('.')}.") from None


def save_tables(tables: Tables, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False, compression="zstd")


def load_tables(folder: Path) -> Tables:
    return {name: pd.read_parquet(folder / f"{name}.parquet") for name in COLUMNS}
