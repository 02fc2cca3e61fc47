"""The rows of a workbook's sheet, with the currency or per cent sign that a cell's format shows."""

import re
import warnings
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analysis.data.reading.opendocument import Rows, read_sheets
from analysis.data.reading.text_files import TOP_ROWS, Score
from analysis.data.reading.vocabulary import names_a_phase
from analysis.errors import InputError
from analysis.settings import suggest
from analysis.settings.amounts import CURRENCY, take_apart


def sheet_rows(path: Path, named: str | None, score: Score) -> tuple[Rows, list[str]]:
    """The sheet that is named, or the one visible sheet of projects, with a remark if there are others."""
    visible, read = _open(path)
    every, names = [*visible], [name for name in visible if visible[name]]
    if named and not (names := [name for name in every if name.strip().casefold() == named.strip().casefold()]):
        raise InputError(f"it has no sheet {named!r}, only {', '.join(map(repr, every))}.{suggest(named, every)}")
    if len(names) > 1:
        tops = {name: islice(read(name, TOP_ROWS)[0].values(), TOP_ROWS) for name in names}
        best = {name: max((score([*row.values()]) for row in rows), default=0) for name, rows in tops.items()}
        names = [name for name in names if best[name] >= max(1, min(3, max(best.values())))] or names
    if len(names) != 1:
        raise InputError(f"name its sheet of projects with `-p sheet NAME`: {', '.join(map(repr, names or every))}.")
    rows, merged = read(names[0], None)
    for (top, left), (bottom, right) in merged:
        value = rows.get(top, {}).get(left)
        for row in rows.keys() & range(top + 1, bottom + 1):  # it speaks for each row
            rows[row] = rows[row] | {left: value}
        if names_a_phase(value):  # it heads the columns below it, and no others
            rows[top].setdefault(right + 1, " ")
    remarks = [f"The sheet {names[0]!r} was read, one of {len(every)}."] * (len(every) > 1)
    unseen = "A $, € or % in a cell's format is seen only in .xlsx and .ods files."
    return rows, remarks + [unseen] * (path.suffix.lower() in (".xls", ".xlsb"))


def _open(path: Path) -> tuple[dict[str, bool], Callable[[str, int | None], tuple[Rows, list]]]:
    """Whether each sheet is visible, and a function that gives a sheet's first rows and its merged cells."""
    if path.suffix.lower() == ".ods":
        parsed = {sheet[0]: sheet for sheet in read_sheets(path, _as_displayed)}
        return {name: sheet[1] for name, sheet in parsed.items()}, lambda name, _: parsed[name][2:]
    with CalamineWorkbook.from_path(path) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    read = _with_formats if path.suffix.lower() in (".xlsx", ".xlsm") else _values_only
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}, partial(read, path)


def _values_only(path: Path, name: str, limit: int | None) -> tuple[Rows, list]:
    with CalamineWorkbook.from_path(path) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        rows = enumerate(sheet.to_python(skip_empty_area=False, nrows=limit))
        filled = {at: {column: cell for column, cell in enumerate(row) if cell != ""} for at, row in rows}
        return filled, sheet.merged_cell_ranges or []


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


def _as_displayed(value: float, text: str, is_share: bool) -> object:
    """A number with the sign that its text shows. Beside a magnitude, the text alone tells by what it was divided."""
    if (written := take_apart(text)) is None:
        return text if re.match(r"#\w", text) else value  # under an error such as #N/A lies a 0
    sign = "%" if written.unit.percent else written.unit.currency
    return _shown(value, sign, 2 * is_share) if written.unit.power is None else text


def _shown(value: object, sign: str, power: int) -> object:
    if not sign or type(value) not in (int, float):
        return value
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{Decimal(str(value)).scaleb(power):f}") + sign  # 1.234 could be 1,234
