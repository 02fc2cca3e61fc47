"""Numbers as people write them: with a decimal comma, thousands marks, a currency, a magnitude or a per cent sign."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

import pandas as pd

from analysis.data.reading.cells import Cells
from analysis.errors import InputError

MARKS = {"point": ".", "comma": ","}
# In a column with magnitudes, values are in millions. A bare number is taken to be so too, unless it is this large.
WHOLE_UNITS = 10_000
_POWERS = {"k": -3, "m": 0, "mm": 0, "mn": 0, "mio": 0, "million": 0, "b": 3, "bn": 3, "billion": 3}
_CURRENCY = r"us\$|[$€£¥]|usd|eur|gbp|chf|jpy"
_NUMBER = re.compile(
    rf"(?P<sign>[-+(]?)(?P<before>{_CURRENCY})?(?P<inner>-?)(?P<digits>[.,]?\d[\d.,]*)(?:e(?P<power>[-+]?\d\d?))?"
    rf"(?P<suffix>%|{'|'.join(_POWERS)})?(?P<after>{_CURRENCY})?\)?"
)
_WRITTEN = {
    name: re.compile(rf"(\d*|[1-9]\d{{0,2}}(\{other}\d{{3}})+)(\{mark}\d*)?")
    for (name, mark), other in zip(MARKS.items(), ",.", strict=True)
}


class Written(NamedTuple):
    """A number's text taken apart. `decimals` lists the decimal marks under which its digits make sense."""

    digits: str
    decimals: tuple[str, ...]
    negative: bool = False
    power: int = 0
    suffix: str = ""
    currency: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.decimals) == 2 and not self.digits.isdecimal()


def take_apart(value: object) -> Written | None:
    """The parts of a number, or None if it is none."""
    if isinstance(value, Real | Decimal):
        return Written(format(abs(Decimal(str(float(value)))), "f"), (), value < 0) if math.isfinite(value) else None
    found = _NUMBER.fullmatch(re.sub(r"[\s'’]", "", str(value)).casefold().replace("−", "-"))
    decimals = found and tuple(name for name, pattern in _WRITTEN.items() if pattern.fullmatch(found["digits"]))
    if not (found and decimals):
        return None
    currency = found["before"] or found["after"] or ""
    currency = {"us$": "$", "usd": "$", "eur": "€", "gbp": "£", "jpy": "¥"}.get(currency, currency)
    negative = found["sign"] in ("-", "(") or bool(found["inner"])
    return Written(found["digits"], decimals, negative, int(found["power"] or 0), found["suffix"] or "", currency)


def decimal_shown(numbers: Iterable[Written | None]) -> str | None:
    """The decimal mark of these numbers, if some show it and none shows the other."""
    shown = {number.decimals for number in numbers if number and len(number.decimals) == 1}
    return shown.pop()[0] if len(shown) == 1 else None


def read_numbers(cells: Cells, parts: list[Written | None], decimal: str | None) -> pd.Series:
    """The column as floats. `decimal` settles values such as 1,234 where the column itself does not."""
    numbers = [number for number in parts if number]
    if len(numbers) < len(parts):
        raise InputError(
            f"{cells.header!r} holds numbers, but also {cells.cite(number is None for number in parts)}. "
            "Correct these, list them in the setting `missing_values`, or name the column in `text_columns`."
        )
    decimal = decimal_shown(numbers) or decimal
    if decimal is None and any(number.is_ambiguous for number in numbers):
        raise InputError(
            f"{cells.header!r} does not show its decimal mark: {cells.cite(n.is_ambiguous for n in numbers)}. "
            "Say which with `-p decimal point` or `-p decimal comma`."
        )
    if len(currencies := {number.currency for number in numbers} - {""}) > 1:
        raise InputError(f"{cells.header!r} mixes currencies: {' and '.join(sorted(currencies))}.")
    values = [_value(number, decimal or "point") for number in numbers]
    return cells.spread([float(value) for value in _in_one_unit(cells, numbers, values)], "float64")


def _value(number: Written, decimal: str) -> Decimal:
    mark = MARKS[decimal if decimal in number.decimals else next(iter(number.decimals), "point")]
    whole, _, fraction = number.digits.partition(mark)
    return Decimal(f"{'-' * number.negative}0{re.sub('[.,]', '', whole)}.{fraction}e{number.power}")


def _in_one_unit(cells: Cells, numbers: list[Written], values: list[Decimal]) -> list[Decimal]:
    pairs = [(number.suffix, value) for number, value in zip(numbers, values, strict=True)]
    suffixes = {suffix for suffix, _ in pairs}
    if "%" in suffixes:
        if any(unclear := [suffix != "%" and abs(value) > 1 for suffix, value in pairs]):
            raise InputError(f"{cells.header!r} mixes percentages with other numbers: {cells.cite(unclear)}.")
        return [value / 100 if suffix else value for suffix, value in pairs]
    if suffixes <= {""}:
        return values
    return [value.scaleb(_POWERS[suffix] if suffix else -6 * (abs(value) >= WHOLE_UNITS)) for suffix, value in pairs]
