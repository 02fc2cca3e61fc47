"""What the names in a list were matched to, and which assets are left without a match."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from analysis.data import schema

KINDS = {
    "trial_id": "trial",
    "molecule": "drug",
    "indication": "indication",
    "mechanism": "target",
    "company": "sponsor",
}


class Match(NamedTuple):
    """The table's `names` for what was typed. If there are none, the `nearest`."""

    names: Sequence[str] = ()
    nearest: Sequence[str] = ()
    note: str = ""


@dataclass
class Matched:
    """A list's `assets` under their row numbers, while their names are being replaced by the table's."""

    assets: pd.DataFrame
    found: list[tuple[int, str, str, Match]] = field(default_factory=list)
    doubtful: set[int] = field(default_factory=set)

    def rename(self, column: str, find: Callable[[str], Match]) -> pd.Series:
        """Match each name in a column. Returns which rows have a name there, and no match for it."""
        typed = schema.members(self.assets[column])
        matches = {name: find(name) for name in typed.unique()}
        self.found += [(row, KINDS[column], name, matches[name]) for row, name in typed.items()]
        names = typed.map(lambda name: list(matches[name].names)).explode().dropna()
        joined = names.groupby(level=0).agg(lambda names: schema.SEPARATOR.join(dict.fromkeys(names)))
        joined = joined.reindex(self.assets.index).astype("str")
        self.assets[column] = joined.fillna(self.assets[column])
        return self.assets[column].notna() & joined.isna()

    def fill(self, values: pd.DataFrame) -> None:
        """Fill the blanks from `values`. What the list says itself always stands."""
        for name, column in values.reindex(self.assets.index).items():
            self.assets[name] = self.assets[name].fillna(column) if name in self.assets else column

    def doubt(self, rows: pd.Series) -> None:
        """Give the rows that this marks the base rate and no rank."""
        self.doubtful |= set(rows.index[rows])

    @property
    def unmatched(self) -> pd.Series:
        """Which rows get the base rate and no rank."""
        return pd.Series(self.assets.index.isin(self.doubtful), self.assets.index)

    @property
    def matches(self) -> pd.DataFrame:
        """A line for each name in each row."""
        lines = [
            (row, kind, typed, schema.SEPARATOR.join(names), schema.SEPARATOR.join(nearest), note)
            for row, kind, typed, (names, nearest, note) in sorted(self.found, key=lambda found: found[0])
        ]
        return pd.DataFrame(lines, columns=["row", "kind", "typed", "match", "nearest", "note"])

    def remarks(self) -> list[str]:
        """Sentences on the names that have no match, and on each project that was a choice among several."""
        matches = self.matches
        failed = matches.query("match == ''").groupby(["kind", "note", "nearest"], sort=False)["typed"].unique()
        chosen = matches.query("kind == 'project' and note != ''")
        return [
            f"No match for the {kind} {', '.join(map(repr, names))}. {note}".strip()
            + (f" Nearest: {nearest}." if nearest else "")
            for (kind, note, nearest), names in failed.items()
        ] + [f"In row {one.row}, {one.typed!r} is taken as {one.match}. {one.note}" for one in chosen.itertuples()]
