"""Write tables as CSV files or workbooks, in which no text can run as a formula."""

import io
import math
import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from analysis.atomic import writing
from analysis.errors import InputError

SUFFIXES = (".csv", ".xlsx")

# A spreadsheet runs a CSV cell that opens with one of these, unless an apostrophe comes first. A signed number is
# harmless. Text that already has such an apostrophe gets another, so that `unescape` can always take one off.
_FORMULA = re.compile(r"(?![+-][\d.]+%?\Z)['\s]*[=+\-@]")


class Formula(float):
    """A number that a workbook holds as a live formula. Programs that do not calculate see the number."""

    text: str

    def __new__(cls, value: float, text: str) -> Self:
        formula = super().__new__(cls, value)
        formula.text = text
        return formula

    def __reduce__(self) -> tuple[type[Self], tuple[float, str]]:
        return type(self), (float(self), self.text)


def write_table(tables: pd.DataFrame | Mapping[str, pd.DataFrame], path: Path | str) -> None:
    """Write a table, or several by sheet name, without the index. A CSV file takes the first table only.

    The file is written aside and renamed, so a failure leaves an earlier file whole.
    """
    path = check_destination(path)
    content = encoded(tables, path.suffix.lower())
    with writing(path) as draft:
        draft.write_bytes(content)


def encoded(tables: pd.DataFrame | Mapping[str, pd.DataFrame], suffix: str) -> bytes:
    """What `write_table` puts in a file of this kind."""
    sheets = {"Sheet1": tables} if isinstance(tables, pd.DataFrame) else tables
    return _csv(next(iter(sheets.values()))) if suffix == ".csv" else _workbook(sheets)


def check_destination(path: Path | str, suffixes: tuple[str, ...] = SUFFIXES) -> Path:
    """Refuse a name that `write_table` cannot write, which a caller may want to know before long work."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: the name must end in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    return path


def unescape(text: str) -> str:
    """The text of a CSV cell as it was before `write_table` made it safe.

    >>> unescape("'=1+1"), unescape("'t Hooft")
    ('=1+1', "'t Hooft")
    """
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _escape(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _csv(frame: pd.DataFrame) -> bytes:
    safe = frame.rename(columns=_escape)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_escape))
    # With this line end the writer quotes a cell that holds either character, so no cell can start a new row.
    text = safe.to_csv(index=False, lineterminator="\r\n")
    # Excel garbles accents without a byte-order mark. Plain ASCII goes without one, which suits other programs.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    # In memory, or XlsxWriter would leave its sheets in the system's temporary folder if that disk filled up.
    with Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            _write_values(sheet, frame)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.autofit(300)
            _write_formulas(sheet, frame, book.add_format({"num_format": "#,##0.000"}))
    return content.getvalue()


def _write_values(sheet: Any, frame: pd.DataFrame) -> None:
    """`DataFrame.to_excel` takes several times as long, most of it on styles that no cell has."""
    if len(frame) >= sheet.xls_rowmax or frame.shape[1] > sheet.xls_colmax:  # XlsxWriter would drop the rest
        raise InputError(f"{len(frame):,} rows of {frame.shape[1]:,} columns do not fit a sheet. Write a .csv file.")
    for column, (header, cells) in enumerate(frame.reset_index(drop=True).items()):
        for row, cell in [(-1, header), *cells.dropna().astype(object).items()]:
            _write_value(sheet, row + 1, column, cell)


def _write_value(sheet: Any, row: int, column: int, cell: Any) -> None:
    match cell:
        case bool() | np.bool_():
            sheet.write_boolean(row, column, cell)
        case float() | int() | np.number() | Decimal() if math.isfinite(cell):
            sheet.write_number(row, column, cell)
        case date():
            sheet.write_datetime(row, column, cell)
        case _:
            _write_text(sheet, row, column, str(cell))


def _write_formulas(sheet: Any, frame: pd.DataFrame, style: Any) -> None:
    for column, (_, cells) in enumerate(frame.items()):
        for row, cell in enumerate(cells if cells.dtype == object else (), start=1):
            if isinstance(cell, Formula):
                sheet.write_formula(row, column, cell.text, style, float(cell))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    """Left to itself, XlsxWriter makes formulas of `=…` and `{=…}`, links of addresses and raw XML of `<r>…</r>`."""
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)
