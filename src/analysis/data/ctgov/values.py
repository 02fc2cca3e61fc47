"""The registry's values, which each of its formats spells in its own way, brought to one spelling: the API's.

Every function takes a column and returns it typed. A value that it cannot place raises `BadValueError`.
"""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

DATE = "datetime64[us]"
# What the former site and AACT wrote where the API has another word.
_FORMER_WORDS = {
    "ANTICIPATED": "ESTIMATED",
    "ESTIMATE": "ESTIMATED",
    "UNKNOWN_STATUS": "UNKNOWN",
    "NOT_APPLICABLE": "NA",
    "N_A": "NA",
    "PHASE0": "EARLY_PHASE1",
    "NONE_OPEN_LABEL": "NONE",
    "OPEN_LABEL": "NONE",
    "OBSERVATIONAL_PATIENT_REGISTRY": "OBSERVATIONAL",
    "EDUCATIONAL_COUNSELING_TRAINING": "ECT",
    "U_S_FED": "FED",
}
_FLAGS = {"T": True, "TRUE": True, "YES": True, "ACCEPTS_HEALTHY_VOLUNTEERS": True}
_FLAGS |= {"F": False, "FALSE": False, "NO": False}
# Each way to write a date, and how far the period that it names runs on.
_DATE_FORMATS = {
    "%Y-%m-%d": pd.offsets.Day(0),
    "%Y-%m-%d %H:%M:%S": pd.offsets.Day(0),
    "%B %d, %Y": pd.offsets.Day(0),
    "%Y-%m": pd.offsets.MonthEnd(0),
    "%B %Y": pd.offsets.MonthEnd(0),
    "%Y": pd.offsets.YearEnd(0),
}

type Parser = Callable[[pd.Series], pd.Series]


class BadValueError(ValueError):
    """The first value of a column that is not what the registry writes there."""

    def __init__(self, values: pd.Series, bad: pd.Series, expected: str) -> None:
        self.row = bad.idxmax()
        super().__init__(f"{str(values[self.row])!r} is not {expected}")


def text(values: pd.Series) -> pd.Series:
    stripped = values.astype("str").str.strip()
    return stripped.mask(stripped == "")


def nct_id(values: pd.Series) -> pd.Series:
    ids = text(values).str.upper()
    return _checked(values.fillna(""), ids.where(ids.str.fullmatch(r"NCT\d{8}")), "an NCT number")


def word(values: pd.Series) -> pd.Series:
    """A term of one of the registry's lists.

    >>> word(pd.Series(["Active, not recruiting", "Phase 1/Phase 2", "Parallel Assignment"])).tolist()
    ['ACTIVE_NOT_RECRUITING', 'PHASE1_PHASE2', 'PARALLEL']
    """
    return _each(text(values), _spelling).astype("str")


def one_of(words: tuple[str, ...]) -> Parser:
    """For a list on which outcomes depend, so that a term which the registry adds cannot be misread."""

    def parse(values: pd.Series) -> pd.Series:
        spelt = word(values)
        return _checked(text(values), spelt.where(spelt.isin(words)), f"one of {', '.join(words)}")

    return parse


def flag(values: pd.Series) -> pd.Series:
    return _checked(text(values), word(values).map(_FLAGS).astype("boolean"), "yes or no")


def number(values: pd.Series) -> pd.Series:
    written = text(values)
    numbers = pd.to_numeric(written, errors="coerce").astype(float)
    return _checked(written, numbers.where(numbers.abs() < float("inf")), "a number")


def position(values: pd.Series) -> pd.Series:
    return values.astype("int32")


def date(values: pd.Series) -> pd.Series:
    """A month or a year stands for its last day, as in AACT, so that nothing counts as known before it happened.

    >>> date(pd.Series(["2020-02", "February 3, 2020", "2020"])).dt.strftime("%F").tolist()
    ['2020-02-29', '2020-02-03', '2020-12-31']
    """
    if values.dtype.kind == "M":
        return values.astype(DATE)
    written = text(values)
    left = pd.Index(written.dropna().unique())
    days = []
    for pattern, rest in _DATE_FORMATS.items():
        parsed = pd.to_datetime(left, format=pattern, errors="coerce")
        days.append(pd.Series((parsed + rest).normalize().astype(DATE), left).dropna())
        if (left := left[parsed.isna()]).empty:
            break
    dates = pd.concat(days).reindex(written).set_axis(values.index)
    return _checked(written, dates, "a date as the registry writes it, such as 2020-01-31 or January 2020")


def _spelling(term: str) -> str:
    spelt = re.sub(r"[^A-Z\d]+", "_", term.upper()).strip("_")
    spelt = re.sub(r"(?<=PHASE)_|_ASSIGNMENT$|_BLIND$|(?<=^EXPANDED_ACCESS).+", "", spelt)
    return _FORMER_WORDS.get(spelt, spelt)


def _each(values: pd.Series, convert: Callable[[str], Any]) -> pd.Series:
    return values.map({value: convert(value) for value in values.dropna().unique()})


def _checked(values: pd.Series, parsed: pd.Series, expected: str) -> pd.Series:
    if (bad := values.notna() & parsed.isna()).any():
        raise BadValueError(values, bad, expected)
    return parsed
