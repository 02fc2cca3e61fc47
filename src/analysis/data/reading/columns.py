"""From cells to typed columns: categories, yes/no, numbers and dates."""

import re
from collections import Counter
from collections.abc import Mapping

import pandas as pd

from analysis.data import schema
from analysis.data.columns import DATE_SUFFIX
from analysis.data.decision_inputs import SHARE, in_millions, inputs_under
from analysis.data.kinds import DATE, FLAG, IDENTIFIER, KINDS, NUMBER, TEXT, kind_of
from analysis.data.reading import dates, numbers
from analysis.data.reading.cells import Cells
from analysis.data.reading.outcomes import CHOICES
from analysis.data.reading.vocabulary import WORDS, column_name, stem_and_unit, tidy
from analysis.errors import InputError
from analysis.settings import Settings
from analysis.settings.amounts import Scale, read_unit, take_apart

type Named = Mapping[str, Cells]

FIXED = dict.fromkeys([*schema.PHASE_STARTS.values(), "phase_start", "outcome_date"], DATE)
FIXED |= dict.fromkeys([*schema.CATEGORIES, "molecule"], TEXT) | dict.fromkeys(["project_id", "trial_id"], IDENTIFIER)
MOSTLY = 0.8  # with this share of numbers, a column's other values are faults and not categories
_FLAGS = dict.fromkeys(WORDS["yes"], True) | dict.fromkeys(WORDS["no"], False)


class Typed:
    """A file's `columns`, each typed by its values, or as the same column of `like`, whose spellings it takes too.

    `kinds` says why a column is not used, and `latest` is the last day that a date can mean. A value that cannot be
    used is left blank and named in the `remarks`, or refused if `strict`.
    """

    def __init__(
        self, named: Named, settings: Settings, like: pd.DataFrame | None, decimal: str | None, strict: bool = False
    ) -> None:
        self.settings, self.like, self.strict, self.inputs = settings, like, strict, inputs_under(settings)
        self.remarks: list[str] = []
        plain = {name: cells.without(("none", "na")) for name, cells in named.items() if name not in CHOICES}
        self.kinds = {name: self._kind(name, plain) for name in plain}
        dated, numeric, flags, texts, codes = ([name for name in plain if self.kinds[name] == k] for k in KINDS)
        shown = numbers.decimal_shown(take_apart(value) for name in numeric for value in plain[name].values)
        amounts = {name: self._numbers(name, plain[name], settings.decimal or shown or decimal) for name in numeric}
        columns, self.units, remarks = in_millions(amounts, self.inputs)
        spans = {name: self._dates(plain[name]) for name in dated}
        # `None` is a category like any other, and so is `NA` unless the file writes its missing numbers that way.
        blanks = ["na"] * any("NA" in named[name].values for name in (*dated, *numeric, *flags))
        columns |= {name: first for name, (first, _) in spans.items()} | {n: self._flags(n, plain[n]) for n in flags}
        columns |= {n: self._texts(n, plain[n] if n in FIXED else named[n].without(blanks)) for n in texts}
        columns |= {name: named[name].spread([*map(tidy, named[name].values)], "str") for name in codes}
        self.columns = {name: columns[name] for name in plain if name in columns}
        self.latest = {name: last for name, (_, last) in spans.items()}
        self.remarks += remarks

    def _kind(self, name: str, named: Named) -> str:
        if not (cells := named[name]).values:
            return "not used: empty"
        if name in FIXED:
            return FIXED[name]
        rules = self.inputs.get(name)
        if rules and (self.strict or rules.kind != NUMBER or any(map(take_apart, cells.values))):
            return rules.kind
        if self.like is not None:
            return kind_of(self.like[name]) if name in self.like else "not used: the main table lacks it"
        if name in map(column_name, self.settings.text_columns):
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

    def _dates(self, cells: Cells) -> tuple[pd.Series, pd.Series]:
        cells = self._without(cells, [*map(dates.is_placeholder, cells.values)], "placeholder dates", False)
        return dates.read_dates(cells, self.settings.date_order)

    def _numbers(self, name: str, cells: Cells, decimal: str | None) -> tuple[pd.Series, Scale]:
        cells = self._without(cells, [*map(numbers.is_rough, cells.values)], "bounds or ranges", self.strict)
        rules = self.inputs.get(name)
        is_money = rules.doubtful if rules else any(n and n.unit.currency for n in map(take_apart, cells.values))
        default = read_unit(self.settings.money_unit or "") if is_money else None
        bare = stem_and_unit(cells.header)[1] or default or Scale()
        column, unit = numbers.read_numbers(cells, decimal, bare, convert=rules is not None)
        if rules:
            odd = [*~column.dropna().groupby(cells.codes).first().between(rules.low, rules.high)]
            kept = self._without(cells, odd, f"values that are not {rules.rule}", self.strict or rules == SHARE)
            column = column.where(kept.codes >= 0)
        return column, unit

    def _flags(self, name: str, cells: Cells) -> pd.Series:
        flags = [_FLAGS.get(tidy(value).casefold()) for value in cells.values]
        self._without(cells, [flag is None for flag in flags], "more than yes and no", True)
        return self._blanks_as(False, name, cells.spread(flags, "boolean"))

    def _texts(self, name: str, cells: Cells) -> pd.Series:
        known = None if self.like is None else self.like.get(name)
        column = _categories(cells, () if name == "molecule" else self.settings.separators, known)
        return column if name in FIXED else self._blanks_as("None", name, column)

    def _blanks_as(self, absent: object, name: str, column: pd.Series) -> pd.Series:
        """A tick, or any one value, beside blanks: the blanks say no. Imputed, they would all become that value."""
        values = {*column.dropna().unique(), absent}
        known = column.dropna() if self.like is None or name not in self.like else self.like[name]
        if len(values) != 2 or (column == absent).any() or not column.hasnans or not known.isin(values).all():
            return column
        self.remarks.append(f"{name} holds one value beside blanks, so a blank is read as its absence.")
        return column.fillna(absent)

    def _without(self, cells: Cells, odd: list[bool], what: str, strict: bool) -> Cells:
        if any(odd) and strict:
            raise InputError(f"{cells.header!r} holds {what}: {cells.cite(odd)}.")
        self.remarks += [f"{cells.header!r} holds {what}, read as blank: {cells.cite(odd)}."] * any(odd)
        return cells.keeping([not is_odd for is_odd in odd])


def _categories(cells: Cells, separators: tuple[str, ...], like: pd.Series | None) -> pd.Series:
    """Values that differ only in letter case, apostrophes or dashes all take their commonest spelling."""
    divider = re.compile("|".join(map(re.escape, separators)) or "(?!)")
    texts = (value if isinstance(value, str) else tidy(value) for value in cells.values)
    held = [[member for part in divider.split(text) if (member := tidy(part))] for text in texts]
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
