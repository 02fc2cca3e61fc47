"""From a file or a DataFrame to a grid of cells, under the row numbers that a spreadsheet would show."""

import csv
import io
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from analysis.errors import InputError
from analysis.settings import Settings, suggest

MAX_ROWS, MAX_COLUMNS, MAX_BYTES = 1_000_000, 1_000, 10**9
TOP_ROWS = 100  # the header is among these
TEXT, WORKBOOKS, PARQUET = (".csv", ".tsv", ".txt", ".tab"), (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), (".parquet",)
DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]

type Score = Callable[[Sequence[object]], int]  # how many of a row's cells are known headers


class Grid(NamedTuple):
    header: pd.Series
    body: pd.DataFrame
    decimal: str | None = None  # the decimal mark that goes with this kind of file


def read_grid(source: Path | pd.DataFrame, settings: Settings, score: Score) -> Grid:
    """The header's cells, and the rows below it."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    suffix = source.suffix.lower()
    if not source.is_file():
        raise InputError("there is no such file. The built-in tables are `simulated` and `pharmaprojects`.")
    if suffix not in TEXT + WORKBOOKS + PARQUET:
        raise InputError("it is not a CSV, TSV, Excel or Parquet file, by its name.")
    if not source.stat().st_size:
        raise InputError("the file is empty.")
    _within_limit(source.stat().st_size, MAX_BYTES, "bytes")
    try:
        if suffix in PARQUET:
            _within_limit(pyarrow.parquet.read_metadata(source).num_rows, MAX_ROWS, "rows")
            return _from_frame(pd.read_parquet(source))
        grid, mark = (
            _from_text(source, settings, score) if suffix in TEXT else (_from_workbook(source, settings, score), "")
        )
    except (CalamineError, pyarrow.ArrowException, pd.errors.ParserError, csv.Error) as error:
        raise InputError(f"it cannot be read as a {suffix} file: {str(error).strip()}") from None
    if grid.empty:
        raise InputError("the file is empty.")
    scores = [score(row) for row in grid.head(TOP_ROWS).to_numpy()]
    top = scores.index(max(scores))
    _check_size(len(grid) - top - 1, grid.shape[1])
    grid.index += 1
    return Grid(grid.iloc[top], grid.iloc[top + 1 :], "point" if mark == "," else None)


def _from_frame(frame: pd.DataFrame) -> Grid:
    _check_size(*frame.shape)
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    body = frame.set_axis(range(frame.shape[1]), axis="columns").set_axis(range(2, len(frame) + 2))
    return Grid(pd.Series(frame.columns), body)


def _decode(path: Path, settings: Settings) -> str:
    content = path.read_bytes()
    _within_limit(content.count(b"\n") - TOP_ROWS, MAX_ROWS, "rows")
    decoded = charset_normalizer.from_bytes(
        content, cp_isolation=[settings.encoding] if settings.encoding else ENCODINGS
    )
    if not decoded or "\0" in (text := str(decoded.best())):
        raise InputError("it is not text in a known encoding. If it is text, name that in the setting `encoding`.")
    return text


def _from_text(path: Path, settings: Settings, score: Score) -> tuple[pd.DataFrame, str]:
    """The cells, and the delimiter: the one under which some row holds the most known headers."""
    if not (text := _decode(path, settings)).strip():
        return pd.DataFrame(), ""
    tops = {
        mark: list(islice(csv.reader(io.StringIO(text[: 10**6], None), delimiter=mark), TOP_ROWS))
        for mark in DELIMITERS
    }
    headers = {mark: max(rows, key=score) for mark, rows in tops.items()}
    mark = max(headers, key=lambda mark: (score(headers[mark]), len(headers[mark])))
    width = max(map(len, tops[mark]))
    _check_size(0, width)
    options = {
        "header": None,
        "names": range(width),
        "skip_blank_lines": False,
        "na_filter": False,
        "low_memory": False,
    }
    grid = pd.read_csv(io.BytesIO(text.encode()), sep=mark, dtype="category", skipinitialspace=mark != "\t", **options)
    beyond = grid.iloc[tops[mark].index(headers[mark]) :, len(headers[mark]) :]
    if score(headers[mark]) and (shifted := (beyond.notna() & (beyond.astype("str") != "")).any(axis="columns")).any():
        raise InputError(
            f"row {shifted.idxmax() + 1} has more cells than the header. A value that holds {mark!r} needs quotes."
        )
    return grid, mark


def _from_workbook(path: Path, settings: Settings, score: Score) -> pd.DataFrame:
    with CalamineWorkbook.from_path(path) as book:
        merges = path.suffix.lower() != ".ods"
        sheet = book.get_sheet_by_name(_sheet_name(book, settings.sheet, score), load_merged_cells=merges)
        _check_size(sheet.height - TOP_ROWS, sheet.width)
        cells = np.array(sheet.to_python(skip_empty_area=False), dtype=object, ndmin=2)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else []:
            cells[top + 1 : bottom + 1, left : left + 1] = cells[
                top : top + 1, left : left + 1
            ]  # it speaks for each row
        return pd.DataFrame(cells, dtype=object)


def _sheet_name(book: CalamineWorkbook, named: str | None, score: Score) -> str:
    names = book.sheet_names
    if named:
        for name in names:
            if name.strip().casefold() == named.strip().casefold():
                return name
        raise InputError(f"it has no sheet {named!r}, only {', '.join(map(repr, names))}.{suggest(named, names)}")
    if len(names) == 1:
        return names[0]
    tops = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=TOP_ROWS) for name in names}
    tables = [name for name, rows in tops.items() if max(map(score, rows), default=0) >= 3]
    if len(tables) != 1:
        raise InputError(f"name its sheet of projects with `-p sheet NAME`: {', '.join(map(repr, tables or names))}.")
    return tables[0]


def _check_size(rows: int, columns: int) -> None:
    _within_limit(rows, MAX_ROWS, "rows")
    _within_limit(columns, MAX_COLUMNS, "columns")


def _within_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"it has more than {limit:,} {unit}, which is the limit.")
