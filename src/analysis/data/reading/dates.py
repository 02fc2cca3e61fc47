"""Dates as people write them. A year, a half, a quarter or a month stands for its first day."""

import calendar
import datetime as dt
import re
from functools import lru_cache

import pandas as pd

from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import tidy
from analysis.errors import InputError

ORDERS = DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ("day-first", "month-first", "year-first")
REAL_YEARS = range(1950, 2099)
SERIALS = range(10_000, 100_000)  # a spreadsheet's count of days, from 1927 on
_EPOCH = dt.date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])")
_NOISE = re.compile(r"[t ]\d\d?:\d\d.*|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_PART_OF_A_YEAR = re.compile(r"(?:(\d{4}) ?)?(?:([qh])([1-4])|([1-4])([qh]))(?: ?(\d{4}|\d\d))?")

type Span = tuple[dt.date, dt.date]  # the first and the last day that a cell can mean


def read_dates(cells: Cells, order: str | None) -> tuple[pd.Series, pd.Series]:
    """The first and the last day that each cell can mean."""
    marks = ["".join(re.findall(r"(?<=\d)[-./](?=\d)", tidy(value))[:1]) for value in cells.values]
    # One who writes 03/25/2015 says nothing about 01.02.2015, so each way of writing must show its own order.
    orders = {mark: order or _only_order(cells.keeping([m == mark for m in marks])) for mark in dict.fromkeys(marks)}
    spans = [read_date(value, orders[mark]) for value, mark in zip(cells.values, marks, strict=True)]
    if None in spans:
        raise InputError(f"{cells.header!r} holds values that are not dates: {cells.cite(s is None for s in spans)}.")
    first, last = (cells.spread([span[end] for span in spans if span], "datetime64[us]") for end in (0, 1))
    return first, last


def is_placeholder(value: object) -> bool:
    """Whether a date is what a database writes for none, such as 1900-01-01, 1970-01-01 or 9999-12-31."""
    span = read_date(value, DAY_FIRST) or read_date(value, MONTH_FIRST)
    if span is None:
        return bool(re.fullmatch(r"[-0./: ]+(1900)?", tidy(value)))
    return span[0].year not in REAL_YEARS or span == _day(dt.date(1970, 1, 1))


def looks_like_dates(cells: Cells) -> bool:
    """Whether every value is a date, and not one that could as well be a number."""
    return bool(cells.values) and all(
        not re.fullmatch(r"[\d,]*\.?\d*", tidy(value)) and any(read_date(value, order) for order in ORDERS)
        for value in cells.values
    )


@lru_cache(2**16, typed=True)
def read_date(value: object, order: str) -> Span | None:
    """One date, or None if it is none.

    >>> read_date("Q3 2024", "day-first")[0], read_date(45292, "day-first")[0]
    (datetime.date(2024, 7, 1), datetime.date(2024, 1, 1))
    """
    text = _NOISE.sub("", tidy(value).casefold()).strip()
    try:
        is_number = re.fullmatch(r"\d{4,}([.,]0|(?<=\d{5})[.,]\d+)?", text)
        return _from_number(text) if is_number else _from_parts(text, order)
    except (ValueError, OverflowError):  # no such day
        return None


def _only_order(cells: Cells) -> str:
    """The one order that reads every date. Year first is rarer, and no rival where it alone would read the future."""
    read = {order: [read_date(value, order) for value in cells.values] for order in ORDERS}
    unread = {
        order: [span is None and any(spans) for span, *spans in zip(read[order], *read.values(), strict=True)]
        for order in ORDERS
    }
    if not (fitting := [order for order in ORDERS if not any(unread[order])]):
        raise InputError(
            f"{cells.header!r} mixes day-first dates, {cells.cite(unread[MONTH_FIRST])}, with month-first ones, "
            f"{cells.cite(unread[DAY_FIRST])}."
        )
    last = {order: max([dt.date.today(), *(span[0] for span in read[order] if span)]) for order in fitting}
    rivals = [order for order in fitting if order != YEAR_FIRST or last[order] <= min(last.values())]
    if any(unclear := [len({*spans}) > 1 for spans in zip(*(read[order] for order in rivals), strict=True)]):
        raise InputError(
            f"{cells.header!r} does not show the order of day, month and year: {cells.cite(unclear)}. "
            f"Say which with {' or '.join(f'`-p date_order {order}`' for order in rivals)}."
        )
    return rivals[0]


def _from_number(text: str) -> Span | None:
    number = int(re.split("[.,]", text)[0])
    if number in range(1900, 2200) or number == 9999:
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
    year_first = len(numbers[0]) == 4 or (order == YEAR_FIRST and not name and len(numbers[-1]) <= 2)
    year = numbers.pop(0 if year_first else -1)
    if name:
        numbers.insert(0, str(_MONTHS.index(name[1]) + 1))
    elif order == YEAR_FIRST and not year_first and len(numbers) == 2:
        return None
    elif order == DAY_FIRST and not year_first:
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
