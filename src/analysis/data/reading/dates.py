"""Dates as people write them. A year, a half, a quarter or a month stands for its first day."""

import calendar
import datetime as dt
import re

import pandas as pd

from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import tidy
from analysis.errors import InputError

ORDERS = ("day-first", "month-first")
YEARS = range(1900, 2200)
SERIALS = range(10_000, 100_000)  # a spreadsheet's count of days, from 1927 on
_EPOCH = dt.date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])")
_NOISE = re.compile(r"[t ]\d\d?:\d\d.*|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_PART_OF_A_YEAR = re.compile(r"(?:(\d{4}) ?)?(?:([qh])([1-4])|([1-4])([qh]))(?: ?(\d{4}|\d\d))?")

type Span = tuple[dt.date, dt.date]  # the first and the last day that a cell can mean


def read_dates(cells: Cells, order: str | None) -> tuple[pd.Series, pd.Series]:
    """The first and the last day that each cell can mean."""
    spans = _read(cells, order) if order else _in_the_only_order(cells)
    if None in spans:
        raise InputError(f"{cells.header!r} holds values that are not dates: {cells.cite(s is None for s in spans)}.")
    first, last = (cells.spread([span[end] for span in spans if span], "datetime64[us]") for end in (0, 1))
    return first, last


def looks_like_dates(cells: Cells) -> bool:
    """Whether every value is a date, and not one that could as well be a number."""
    return bool(cells.values) and all(
        not re.fullmatch(r"[\d,]*\.?\d*", tidy(value)) and any(read_date(value, order) for order in ORDERS)
        for value in cells.values
    )


def read_date(value: object, order: str) -> Span | None:
    """One date, or None if it is none.

    >>> read_date("Q3 2024", "day-first")[0], read_date(45292, "day-first")[0]
    (datetime.date(2024, 7, 1), datetime.date(2024, 1, 1))
    """
    text = _NOISE.sub("", tidy(value).casefold()).strip()
    try:
        span = (
            _from_number(text) if re.fullmatch(r"\d{4,}([.,]0|(?<=\d{5})[.,]\d+)?", text) else _from_parts(text, order)
        )
    except (ValueError, OverflowError):  # no such day
        return None
    return span if span and span[0].year in YEARS else None


def _read(cells: Cells, order: str) -> list[Span | None]:
    return [read_date(value, order) for value in cells.values]


def _in_the_only_order(cells: Cells) -> list[Span | None]:
    by_day, by_month = (_read(cells, order) for order in ORDERS)
    only_day = [bool(one and not other) for one, other in zip(by_day, by_month, strict=True)]
    only_month = [bool(other and not one) for one, other in zip(by_day, by_month, strict=True)]
    if any(only_day) and any(only_month):
        raise InputError(
            f"{cells.header!r} mixes day-first dates, {cells.cite(only_day)}, with month-first ones, "
            f"{cells.cite(only_month)}."
        )
    if by_day != by_month and not any(only_day + only_month):
        raise InputError(
            f"{cells.header!r} does not show whether day or month comes first: "
            f"{cells.cite(a != b for a, b in zip(by_day, by_month, strict=True))}. "
            "Say which with `-p date_order day-first` or `-p date_order month-first`."
        )
    return by_month if any(only_month) else by_day


def _from_number(text: str) -> Span | None:
    number = int(re.split("[.,]", text)[0])
    if number in YEARS:
        return _months(number, 1, 12)
    if number in SERIALS:
        return _day(_EPOCH + dt.timedelta(days=number))
    return _day(dt.date(number // 10_000, number // 100 % 100, number % 100))


def _from_parts(text: str, order: str) -> Span | None:
    text = " ".join(re.findall(r"[^\W_]+", text))
    if (part := _PART_OF_A_YEAR.fullmatch(text)) and bool(part[1]) != bool(part[6]):
        months = 3 if "q" in text else 6
        return _months(_year(part[1] or part[6]), (int(part[3] or part[4]) - 1) * months + 1, months)
    name = _MONTH_NAME.search(text)
    numbers = _MONTH_NAME.sub(" ", text, count=1).split()
    if not numbers or not all(number.isdecimal() for number in numbers):
        return None
    year = numbers.pop(0 if len(numbers[0]) == 4 else -1)
    if name:
        numbers.insert(0, str(_MONTHS.index(name[1]) + 1))
    elif order == "day-first" and not re.match(r"\d{4}", text):
        numbers.reverse()
    if len(numbers) == 1 and (name or len(year) == 4):
        return _months(_year(year), int(numbers[0]), 1)
    return _day(dt.date(_year(year), int(numbers[0]), int(numbers[1]))) if len(numbers) == 2 else None


def _day(day: dt.date) -> Span:
    return day, day


def _months(year: int, first: int, count: int) -> Span:
    last = first + count - 1
    return dt.date(year, first, 1), dt.date(year, last, calendar.monthrange(year, last)[1])


def _year(digits: str) -> int:
    return dt.datetime.strptime(digits, "%y" if len(digits) == 2 else "%Y").year
