"""Write tables as CSV files or workbooks, in which no text can run as a formula."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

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
    formats = {"date_format": "yyyy-mm-dd", "datetime_format": "yyyy-mm-dd"}
    # In memory, or XlsxWriter would leave its sheets in the system's temporary folder if that disk filled up.
    with pd.ExcelWriter(content, "xlsxwriter", engine_kwargs={"options": {"in_memory": True}}, **formats) as writer:
        for name, frame in sheets.items():
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, _write_text)
            frame.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.set_row(0, None, writer.book.add_format({"bold": True}))
            sheet.autofit(300)
            _write_formulas(sheet, frame, writer.book.add_format({"num_format": "#,##0.000"}))
    return content.getvalue()


def _write_formulas(sheet: Any, frame: pd.DataFrame, style: Any) -> None:
    for column, (_, cells) in enumerate(frame.items()):
        for row, cell in enumerate(cells if cells.dtype == object else (), start=1):
            if isinstance(cell, Formula):
                sheet.write_formula(row, column, cell.text, style, float(cell))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Left to itself, XlsxWriter makes formulas of `=…` and `{=…}`, links of addresses and raw XML of `<r>…</r>`."""
    if text.startswith("<r>") and text.endswith("</r>"):
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text, *style) if text else 0
