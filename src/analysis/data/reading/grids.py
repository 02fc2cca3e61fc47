"""From a file or a DataFrame to a grid of cells, under the row numbers that a spreadsheet would show."""

import csv
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd
import pyarrow.parquet
from python_calamine import CalamineError

from analysis.data.reading import text_files
from analysis.data.reading.text_files import TOP_ROWS, Score
from analysis.data.reading.vocabulary import names_a_phase
from analysis.errors import InputError
from analysis.settings import Settings

LIMITS = {"rows": 1_000_000, "columns": 1_000, "bytes": 10**9}
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DAMAGE = (CalamineError, pyarrow.ArrowException, csv.Error, BadZipFile, ParseError, KeyError)  # a part is missing


class Grid(NamedTuple):
    header: pd.Series
    body: pd.DataFrame
    remarks: list[str]
    decimal: str | None = None  # the decimal mark that goes with this kind of file


def read_grid(source: Path | pd.DataFrame, settings: Settings, score: Score) -> Grid:
    """The header's cells, and the rows below it."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if not source.is_file():
        raise InputError("there is no such file. `phasebook build --help` names the built-in tables.")
    if (suffix := source.suffix.lower()) not in (".csv", ".tsv", ".txt", ".tab", ".parquet", *WORKBOOKS):
        raise InputError("it is not a CSV, TSV, Excel or Parquet file, by its name.")
    _within_limits(bytes=source.stat().st_size)
    content, mark = source.read_bytes(), ""
    try:
        if suffix == ".parquet":
            _within_limits(rows=pyarrow.parquet.read_metadata(source).num_rows)
            return _from_frame(pd.read_parquet(source))
        if suffix in WORKBOOKS and content.startswith((b"PK\3\4", b"\xd0\xcf")):  # vendors call text .xls too
            from analysis.data.reading import workbooks  # openpyxl is slow to import

            filled, remarks = workbooks.sheet_rows(source, settings.sheet, score)
            _within_limits(rows=len(filled) - TOP_ROWS, columns=max(map(len, filled.values()), default=0))
            grid = pd.DataFrame([*filled.values()], [*filled], dtype=object).sort_index(axis="columns")
        else:
            _within_limits(rows=content.count(b"\n") - TOP_ROWS)
            text, remarks = text_files.decode(content, settings.encoding)
            rows, mark = text_files.split(text, score)
            _within_limits(columns=(width := max(map(len, rows), default=0)))
            grid = pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=object)
    except BaseException as error:
        if not isinstance(error, DAMAGE) and type(error).__name__ != "PanicException":  # Rust's cannot be imported
            raise
        raise InputError(f"it cannot be read as a {suffix} file: {str(error).strip()}") from None
    if not grid.head(TOP_ROWS).any(axis=None):
        raise InputError("the file is empty.")
    header, body = _header_and_body(grid.set_axis(grid.index + 1), score)
    _within_limits(rows=len(body), columns=len(header))
    return Grid(header, body, remarks, "point" if mark == "," else None)


def _header_and_body(grid: pd.DataFrame, score: Score) -> tuple[pd.Series, pd.DataFrame]:
    """The row with most known headers. Phases in the row above or below it are a part of the header."""
    top = pd.Series(map(score, grid.head(TOP_ROWS).to_numpy())).idxmax()
    near = grid.iloc[: top + 2].reset_index(drop=True).replace("", None).reindex([top - 1, top, top + 1])
    above, header, below = (row.astype("str") for _, row in near.iterrows())
    differing = below[below.notna() & (below != header) & (below != " ")]
    if len(differing) > 1 and differing.map(names_a_phase).all():
        return header.mask(below.map(names_a_phase), below + " " + header.ffill()), grid.iloc[top + 2 :]
    groups = above.ffill()
    under_a_phase = groups.map(names_a_phase) & (groups != groups[header.notna().idxmax()]) & header.notna()
    return header.mask(under_a_phase, groups + " " + header), grid.iloc[top + 1 :]


def _from_frame(frame: pd.DataFrame) -> Grid:
    _within_limits(rows=len(frame), columns=frame.shape[1])
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    body = frame.set_axis(range(frame.shape[1]), axis="columns").set_axis(range(2, len(frame) + 2))
    for at in body.columns[body.dtypes == "object"]:  # a category's several values can come as a list
        body[at] = body[at].map(lambda cell: "\n".join(map(str, cell)) if pd.api.types.is_list_like(cell) else cell)
    return Grid(pd.Series(frame.columns), body, [])


def _within_limits(**sizes: int) -> None:
    for unit, size in sizes.items():
        if size > LIMITS[unit]:
            raise InputError(f"it has more than {LIMITS[unit]:,} {unit}, which is the limit.")
