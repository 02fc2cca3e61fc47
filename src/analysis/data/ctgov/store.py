"""One `Studies` on disk: a Parquet file for each table, and `snapshot.json`."""

import json
from pathlib import Path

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
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise InputError(
                f"it has format {manifest['format']}, and this Phasebook reads {FORMAT}. Upgrade Phasebook"
            )
        tables = load_tables(folder)
        if manifest["rows"] != {name: len(table) for name, table in tables.items()}:
            raise InputError(f"its tables do not have the rows that {MANIFEST} lists")
        return Studies(**tables, known_at=pd.Timestamp(manifest["known_at"]), filters=tuple(manifest["filters"]))
    except (OSError, ValueError, KeyError, TypeError, pyarrow.ArrowException) as error:
        raise InputError(f"Cannot read the snapshot {folder}: {error}.") from None


def save_tables(tables: Tables, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False, compression="zstd")


def load_tables(folder: Path) -> Tables:
    return {name: pd.read_parquet(folder / f"{name}.parquet") for name in COLUMNS}
