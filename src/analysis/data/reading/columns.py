"""From cells to typed columns: categories, yes/no, numbers and dates."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from analysis.data import schema
from analysis.data.columns import DATE_SUFFIX
from analysis.data.decision_inputs import DATE, FLAG, IDENTIFIER, NUMBER, SHARE, TEXT, Input, in_millions, inputs_under
from analysis.data.reading import dates, numbers
from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import WORDS, column_name, stem_and_unit, tidy
from analysis.errors import InputError
from analysis.settings import Settings
from analysis.settings.amounts import Unit, read_unit, take_apart

HISTORY = (*schema.PHASE_STARTS.values(), "phase_start", "outcome_date")
MOSTLY = 0.8  # with this share of numbers, a column's other values are faults and not categories
_FLAGS = dict.fromkeys(WORDS["yes"], True) | dict.fromkeys(WORDS["no"], False)


@dataclass
class Typed:
    """The columns that can be used, with the `kinds` of all: for one that cannot, the reason."""

    kinds: dict[str, str]
    columns: dict[str, pd.Series] = field(default_factory=dict)
    latest: dict[str, pd.Series] = field(default_factory=dict)  # the last day that each date can mean
    units: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def blank(self, cells: Cells, odd: list[bool], what: str, strict: bool) -> Cells:
        """The cells without the `odd` values, which are named. If `strict`, they are refused."""
        if any(odd) and strict:
            raise InputError(f"{cells.header!r} holds {what}: {cells.cite(odd)}.")
        self.remarks += [f"{cells.header!r} holds {what}, read as blank: {cells.cite(odd)}."] * any(odd)
        return cells.keeping([not is_odd for is_odd in odd])


def type_columns(
    named: Mapping[str, Cells], settings: Settings, like: pd.DataFrame | None, decimal: str | None, strict: bool = False
) -> Typed:
    """Type each column by its values, or as the same column of `like`, whose spellings it then takes too."""
    named = {name: cells for name, cells in named.items() if name not in ("phase", "status")}
    inputs, plain = inputs_under(settings), {name: cells.without(("none", "na")) for name, cells in named.items()}
    typed = Typed({name: _kind(name, plain, settings, like, inputs.get(name), strict) for name in named})
    numeric = [plain[name] for name, kind in typed.kinds.items() if kind == NUMBER]
    decimal = settings.decimal or numbers.decimal_shown(take_apart(v) for c in numeric for v in c.values) or decimal
    # `None` is a category like any other, and so is `NA` unless the file writes its missing numbers that way.
    blanks = ["na"] * any("NA" in named[n].values for n, kind in typed.kinds.items() if kind in (NUMBER, DATE, FLAG))
    money: dict[str, Unit] = {}
    for name, cells in plain.items():
        kind, known, rules = typed.kinds[name], None if like is None else like.get(name), inputs.get(name)
        if kind == DATE:
            cells = typed.blank(cells, [*map(dates.is_placeholder, cells.values)], "placeholder dates", False)
            typed.columns[name], typed.latest[name] = dates.read_dates(cells, settings.date_order)
        elif kind == NUMBER:
            cells = typed.blank(cells, [*map(numbers.is_rough, cells.values)], "bounds or ranges", strict)
            column, unit = numbers.read_numbers(cells, decimal, _bare_unit(cells, rules, settings), rules is not None)
            if rules:
                values = column.groupby(cells.codes).first().drop(-1, errors="ignore")
                odd, what = [*~values.between(rules.low, rules.high)], f"values that are not {rules.rule}"
                column = column.where(typed.blank(cells, odd, what, strict or rules == SHARE).codes >= 0)
            typed.columns[name] = column
            money |= {name: unit} if rules and rules.doubtful else {}
        elif kind == FLAG:
            typed.blank(cells, [tidy(v).casefold() not in _FLAGS for v in cells.values], "more than yes and no", True)
            flags = cells.spread([_FLAGS[tidy(value).casefold()] for value in cells.values], "boolean")
            typed.columns[name] = _blanks_meaning(False, flags, known)
        elif kind == IDENTIFIER and name != "molecule":
            typed.columns[name] = named[name].spread([tidy(value) for value in named[name].values], "str")
        elif name in (*schema.IDENTITY, *schema.CATEGORIES) and kind in (TEXT, IDENTIFIER):
            typed.columns[name] = _categories(cells, () if kind == IDENTIFIER else settings.separators, known)
        elif kind == TEXT:
            column = _categories(named[name].without(blanks), settings.separators, known)
            typed.columns[name] = _blanks_meaning("None", column, known)
    amounts, typed.units, remarks = in_millions({name: typed.columns[name] for name in money}, money, inputs)
    typed.columns |= amounts
    typed.remarks += remarks
    return typed


def kind_of(column: pd.Series) -> str:
    """What a typed column holds."""
    return {"M": DATE, "b": FLAG, "f": NUMBER}.get(column.dtype.kind, TEXT)


def _kind(
    name: str,
    named: Mapping[str, Cells],
    settings: Settings,
    like: pd.DataFrame | None,
    rules: Input | None,
    strict: bool,
) -> str:
    if not (cells := named[name]).values:
        return "not used: empty"
    if name in (*HISTORY, *schema.IDENTITY, "trial_id"):
        return DATE if name in HISTORY else IDENTIFIER
    if rules and (strict or rules.kind != NUMBER or any(map(take_apart, cells.values))):
        return rules.kind
    if like is not None and name not in schema.CATEGORIES:
        return kind_of(like[name]) if name in like else "not used: the main table lacks it"
    if name in (*schema.CATEGORIES, *map(column_name, settings.text_columns)):
        return TEXT
    if name.endswith(DATE_SUFFIX) and name.removesuffix(DATE_SUFFIX) in named:
        return DATE
    if "date" in name.removesuffix("_to_date").split("_") or dates.looks_like_dates(cells):
        return "not used: a date that belongs to no feature"
    if all(tidy(value).casefold() in _FLAGS for value in cells.values):
        return FLAG
    exact = [take_apart(value) is not None for value in cells.values]
    if not any(exact) or any(isinstance(value, str) and re.fullmatch(r"0\d+", value) for value in cells.values):
        return TEXT  # or a code such as 007
    numeric = [is_exact or numbers.is_rough(value) for is_exact, value in zip(exact, cells.values, strict=True)]
    return NUMBER if cells.counts[numeric].sum() >= MOSTLY * cells.counts.sum() else TEXT


def _bare_unit(cells: Cells, rules: Input | None, settings: Settings) -> Unit:
    """The unit of the numbers that name none: the header's, or for money the setting's."""
    is_money = rules.doubtful if rules else any(n and n.unit.currency for n in map(take_apart, cells.values))
    return stem_and_unit(cells.header)[1] or (read_unit(settings.money_unit or "") if is_money else None) or Unit()


def _blanks_meaning(absent: object, column: pd.Series, known: pd.Series | None) -> pd.Series:
    """A tick, or any one value, beside blanks: the blanks say no. Imputed, they would all become that value."""
    if len(values := {*column.dropna().unique(), absent}) != 2 or (column == absent).any():
        return column
    return column.fillna(absent) if known is None or known.isin(values).all() else column


def _categories(cells: Cells, separators: tuple[str, ...], like: pd.Series | None) -> pd.Series:
    """Values that differ only in letter case, apostrophes or dashes all take their commonest spelling."""
    divider = re.compile("|".join(map(re.escape, separators)) or "(?!)")
    held = [
        [member for part in divider.split(v if isinstance(v, str) else tidy(v)) if (member := tidy(part))]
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
