"""From cells to typed columns: categories, yes/no, numbers and dates."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from analysis.data import schema
from analysis.data.columns import DATE_SUFFIX
from analysis.data.reading import dates, numbers
from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import WORDS, column_name, tidy
from analysis.errors import InputError
from analysis.settings import Settings

DATE, NUMBER, FLAG, TEXT, IDENTIFIER = "date", "number", "yes/no", "category", "identifier"
HISTORY = (*schema.PHASE_STARTS.values(), "phase_start", "outcome_date")
MOSTLY = 0.8  # with this share of numbers, a column's other values are faults and not categories
_FLAGS = dict.fromkeys(WORDS["yes"], True) | dict.fromkeys(WORDS["no"], False)


@dataclass
class Typed:
    """The columns that can be used, with the `kinds` of all: for one that cannot, the reason.

    `latest` holds the last day that each date can mean.
    """

    columns: dict[str, pd.Series] = field(default_factory=dict)
    latest: dict[str, pd.Series] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)


def type_columns(
    named: Mapping[str, Cells], settings: Settings, like: pd.DataFrame | None, usual_decimal: str | None
) -> Typed:
    """Type each column by its values, or as the same column of `like`, whose spellings it then takes too."""
    typed = Typed(kinds={name: _kind(name, named, settings, like) for name in named})
    parts = {
        name: [numbers.take_apart(value) for value in named[name].values]
        for name, kind in typed.kinds.items()
        if kind == NUMBER
    }
    decimal = (
        settings.decimal or numbers.decimal_shown(part for column in parts.values() for part in column) or usual_decimal
    )
    for name, cells in named.items():
        if (kind := typed.kinds[name]) == DATE:
            typed.columns[name], typed.latest[name] = dates.read_dates(cells, settings.date_order)
        elif kind == NUMBER:
            typed.columns[name] = numbers.read_numbers(cells, parts[name], decimal)
        elif kind == FLAG:
            typed.columns[name] = _flags(cells)
        elif name == "project_id" and kind == IDENTIFIER:
            typed.columns[name] = cells.spread([tidy(value) for value in cells.values], "str")
        elif kind in (TEXT, IDENTIFIER):
            separators = () if kind == IDENTIFIER else settings.separators
            typed.columns[name] = _categories(cells, separators, None if like is None else like.get(name))
    return typed


def kind_of(column: pd.Series) -> str:
    """What a typed column holds."""
    return {"M": DATE, "b": FLAG, "f": NUMBER}.get(column.dtype.kind, TEXT)


def _kind(name: str, named: Mapping[str, Cells], settings: Settings, like: pd.DataFrame | None) -> str:
    cells = named[name]
    if not cells.values:
        return "not used: empty"
    if name in HISTORY:
        return DATE
    if name in schema.IDENTITY:
        return IDENTIFIER
    if like is not None:
        return kind_of(like[name]) if name in like else "not used: the main table lacks it"
    if name in (*schema.CATEGORIES, *map(column_name, settings.text_columns)):
        return TEXT
    if name.endswith(DATE_SUFFIX) and name.removesuffix(DATE_SUFFIX) in named:
        return DATE
    if "date" in name.removesuffix("_to_date").split("_") or dates.looks_like_dates(cells):
        return "not used: a date that belongs to no feature"
    return _kind_of_values(cells)


def _kind_of_values(cells: Cells) -> str:
    if all(tidy(value).casefold() in _FLAGS for value in cells.values):
        return FLAG
    if any(isinstance(value, str) and re.fullmatch(r"0\d+", value) for value in cells.values):
        return TEXT  # a code such as 007
    numeric = [numbers.take_apart(value) is not None for value in cells.values]
    return NUMBER if cells.counts[numeric].sum() >= MOSTLY * cells.counts.sum() else TEXT


def _flags(cells: Cells) -> pd.Series:
    flags = [_FLAGS.get(tidy(value).casefold()) for value in cells.values]
    if None in flags:
        raise InputError(f"{cells.header!r} should be yes or no, not {cells.cite(flag is None for flag in flags)}.")
    return cells.spread(flags, "boolean")


def _categories(cells: Cells, separators: tuple[str, ...], like: pd.Series | None) -> pd.Series:
    """Values that differ only in letter case, apostrophes or dashes all take their commonest spelling."""
    divider = re.compile("|".join(map(re.escape, separators)) or "(?!)")
    held = [
        [member for part in (divider.split(v) if isinstance(v, str) else [v]) if (member := tidy(part))]
        for v in cells.values
    ]
    counts: Counter[str] = Counter()
    for members, count in zip(held, cells.counts.tolist(), strict=True):
        counts.update(dict.fromkeys(members, count))
    ranked = sorted(counts, key=lambda name: (counts[name], not (name.islower() or name.isupper()), name))
    known = [] if like is None else schema.members(like.drop_duplicates()).tolist()
    spelling = {_likeness(name): name for name in [*ranked, *known]}
    joined = [schema.SEPARATOR.join(dict.fromkeys(spelling[_likeness(m)] for m in members)) for members in held]
    return cells.spread([text or None for text in joined], "str")


def _likeness(name: str) -> str:
    return name.casefold().replace("’", "'").replace("–", "-")
