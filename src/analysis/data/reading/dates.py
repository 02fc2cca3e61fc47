"""Dates as people write them. A year, a half, a quarter or a month stands for its first day."""

import calendar
import datetime as dt
import re
from functools import lru_cache

import pandas as pd

from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import tidy
from analysis.errors import InputError
from analysis.settings.amounts import take_apart

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day-first", "month-first", "year-first"
# What each part of a date means, by its shape: a whole Year, a Month's name, or any other number.
_FIELDS = {"Ynn": "ymd", "YMn": "ymd", "nMY": "dmy", "nMn": "dmy", "MnY": "mdy", "Mnn": "mdy"}
_FIELDS |= {"Yn": "ym", "YM": "ym", "nY": "my", "MY": "my", "Mn": "my"}
_BY_LENGTH = {1: "n", 2: "n", 4: "Y"}  # three digits are an amount's thousands
ORDERS = {DAY_FIRST: "dmy", MONTH_FIRST: "mdy", YEAR_FIRST: "ymd"}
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
        (" " in tidy(value) or not take_apart(value)) and any(read_date(value, order) for order in ORDERS)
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
    except ValueError, KeyError, OverflowError:  # no such shape, or no such day
        return None


def _only_order(cells: Cells) -> str:
    """The one order that reads every date. Year first is rarer, and no rival where it alone would read the future."""
    read = {order: [read_date(value, order) for value in cells.values] for order in ORDERS}
    is_date = [any(spans) for spans in zip(*read.values(), strict=True)]
    unread = {order: [date and not span for date, span in zip(is_date, read[order], strict=True)] for order in ORDERS}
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
    parts = _MONTH_NAME.sub(r" \1 ", text).split()
    shape = "".join("M" if part in _MONTHS else _BY_LENGTH[len(part)] for part in parts)
    fields = dict(zip(ORDERS[order] if shape in ("nnY", "nnn") else _FIELDS[shape], parts, strict=True))
    year, month = _year(fields["y"]), _MONTHS.index(fields["m"]) + 1 if "M" in shape else int(fields["m"])
    return _day(dt.date(year, month, int(fields["d"]))) if "d" in fields else _months(year, month, 1)


def _day(day: dt.date) -> Span:
    return day, day


def _months(year: int, first: int, count: int) -> Span:
    last = first + count - 1
    return dt.date(year, first, 1), dt.date(year, last, calendar.monthrange(year, last)[1])


def _year(digits: str) -> int:
    return dt.datetime.strptime(digits, "%y" if len(digits) == 2 else "%Y").year
