"""The rows of a workbook's sheet, with the currency or per cent sign that a cell's format shows."""

import re
import warnings
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analysis.data.reading.text_files import TOP_ROWS, Score
from analysis.data.reading.vocabulary import names_a_phase
from analysis.errors import InputError
from analysis.settings import suggest
from analysis.settings.amounts import CURRENCY

type Rows = dict[int, dict[int, Any]]  # by row and column, from 0: a stray cell far away then costs nothing


def sheet_rows(path: Path, named: str | None, score: Score) -> tuple[Rows, list[str]]:
    """The sheet that is named, or the one visible sheet of projects, with a remark if there are others."""
    with CalamineWorkbook.from_path(path) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    every, names = [s.name for s in sheets], [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
    read = _with_formats if path.suffix.lower() in (".xlsx", ".xlsm") else _values_only
    if named and not (names := [name for name in every if name.strip().casefold() == named.strip().casefold()]):
        raise InputError(f"it has no sheet {named!r}, only {', '.join(map(repr, every))}.{suggest(named, every)}")
    if len(names) > 1:
        tops = {name: read(path, name, TOP_ROWS)[0].values() for name in names}
        best = {name: max((score([*row.values()]) for row in rows), default=0) for name, rows in tops.items()}
        names = [name for name in names if best[name] >= max(1, min(3, max(best.values())))] or names
    if len(names) != 1:
        raise InputError(f"name its sheet of projects with `-p sheet NAME`: {', '.join(map(repr, names or every))}.")
    rows, merged = read(path, names[0], None)
    for (top, left), (bottom, right) in merged:
        value = rows.get(top, {}).get(left)
        for row in rows.keys() & range(top + 1, bottom + 1):  # it speaks for each row
            rows[row][left] = value
        if names_a_phase(value):  # it heads the columns below it, and no others
            rows[top].setdefault(right + 1, " ")
    remarks = [f"The sheet {names[0]!r} was read, one of {len(every)}."] * (len(every) > 1)
    return rows, remarks + ["A $, € or % in a cell's format is seen only in .xlsx files."] * (read is _values_only)


def _values_only(path: Path, name: str, limit: int | None) -> tuple[Rows, list]:
    with CalamineWorkbook.from_path(path) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=(merges := path.suffix.lower() != ".ods"))
        rows = enumerate(sheet.to_python(skip_empty_area=False, nrows=limit))
        filled = {at: {column: cell for column, cell in enumerate(row) if cell != ""} for at, row in rows}
        return filled, sheet.merged_cell_ranges if merges else []


def _with_formats(path: Path, name: str, limit: int | None) -> tuple[Rows, list]:
    """Calamine shows no formats. Of openpyxl's readers, only the parser under them both streams and sees merges."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about features that it could not save
        book, rows = load_workbook(file, read_only=True, data_only=True), {}
        sheet = book[name]
        parser = WorkSheetParser(sheet._get_source(), sheet._shared_strings, True, book.epoch, book._date_formats)
        sign = cache(lambda style: _sign(ReadOnlyCell(sheet, 1, 1, None, style_id=style).number_format))
        for number, cells in parser.parse():
            if limit and number > limit:
                break
            filled = (cell for cell in cells if cell["value"] is not None)
            rows[number - 1] = {c["column"] - 1: _shown(c["value"], *sign(c["style_id"])) for c in filled}
    ranges = parser.merged_cells.mergeCell if parser.merged_cells else []
    return rows, [((r.min_row - 1, r.min_col - 1), (r.max_row - 1, r.max_col - 1)) for r in ranges]


def _sign(number_format: str) -> tuple[str, int]:
    """What a format writes beside a number, and the power of ten by which it scales that number."""
    text = re.sub(r"\[\$|-\w+\]|\[\w+\]|[_*].", "", number_format.split(";")[0].casefold())
    if "%" in text:
        return "%", 0 if re.search(r'"\s*%|\\%', text) else 2
    currency, magnitude = re.search(CURRENCY, text), re.search(r'[0#](,*)[\\" ]+(k|mm?|bn?)\b', text)
    commas, suffix = magnitude.groups() if magnitude else ("", "")
    return suffix + (currency[0] if currency else ""), -3 * len(commas)


def _shown(value: object, sign: str, power: int) -> object:
    if not sign or type(value) not in (int, float):
        return value
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{Decimal(str(value)).scaleb(power):f}") + sign  # 1.234 could be 1,234
