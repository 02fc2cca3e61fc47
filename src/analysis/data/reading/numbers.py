"""A column of numbers, in one unit. Money comes out in millions."""

import re
from collections.abc import Iterable
from decimal import Decimal

import pandas as pd

from analysis.data.reading.cells import Cells
from analysis.errors import InputError
from analysis.settings.amounts import Scale, Written, take_apart

_ROUGH = re.compile(r"(?:[<>~≈≤≥]=?|.*\d\D{0,3}(?:-|–|to))(.+)")


def is_rough(value: object) -> bool:
    """Whether a cell is a bound or a range, such as `>1000`, `~300` or `100-200`."""
    return bool((found := _ROUGH.fullmatch(str(value)[:40])) and take_apart(found[1]) and not take_apart(value))


def decimal_shown(numbers: Iterable[Written | None]) -> str | None:
    """The decimal mark of these numbers, if some show it and none shows the other."""
    shown = {mark for number in numbers if number and len(number.values) == 1 for mark in number.values}
    return shown.pop() if len(shown) == 1 else None


def read_numbers(cells: Cells, decimal: str | None, bare: Scale, convert: bool) -> tuple[pd.Series, Scale]:
    """The column as floats, and their unit. `decimal` settles values such as 1,234 where the column does not.

    `bare` is the unit of numbers that name none. A column of these alone stays as typed, unless it is to `convert`.
    """
    parts = [take_apart(value) for value in cells.values]
    if len(numbers := [number for number in parts if number]) < len(parts):
        raise InputError(
            f"{cells.header!r} should hold numbers, but also {cells.cite(number is None for number in parts)}. "
            "Correct these, list them in the setting `missing_values`, or name the column in `text_columns`."
        )
    decimal = decimal_shown(numbers) or decimal
    if decimal is None and any(unclear := [len(set(number.values.values())) > 1 for number in numbers]):
        raise InputError(
            f"{cells.header!r} does not show its decimal mark: {cells.cite(unclear)}. "
            "Say which with `-p decimal point` or `-p decimal comma`."
        )
    values = [number.values.get(decimal or "", next(iter(number.values.values()))) for number in numbers]
    values, unit = _in_one_unit(cells, values, [number.unit for number in numbers], bare, convert)
    return cells.spread([float(value) for value in values], "float64"), unit


def _in_one_unit(
    cells: Cells, values: list[Decimal], units: list[Scale], bare: Scale, convert: bool
) -> tuple[list[Decimal], Scale]:
    pairs = list(zip(values, units, strict=True))
    if len(currencies := {unit.currency for unit in (*units, bare)} - {""}) > 1:
        raise InputError(f"{cells.header!r} mixes currencies: {' and '.join(sorted(currencies))}. Convert them to one.")
    if any(unit.percent for unit in units) or (bare.percent and convert):
        if any(large := [not unit.percent and abs(value) > 1 for value, unit in pairs]) and not bare.percent:
            raise InputError(f"{cells.header!r} mixes percentages with other numbers: {cells.cite(large)}.")
        return [value / 100 if unit.percent or any(large) else value for value, unit in pairs], Scale(percent=True)
    if all(unit.power is None for unit in units) and (bare.power is None or not convert):
        return values, Scale("".join(currencies))
    if bare.power is None and any(unclear := [unit.power is None and value != 0 for value, unit in pairs]):
        raise InputError(
            f"{cells.header!r} gives some amounts a magnitude, such as M or bn, and not {cells.cite(unclear)}. Add it "
            "to these, or say what they are in: in the header, as in `Sales ($M)`, or with `-p money_unit '$M'`."
        )
    scaled = [value.scaleb((bare.power or 0) if unit.power is None else unit.power) for value, unit in pairs]
    return scaled, Scale("".join(currencies), 0)
