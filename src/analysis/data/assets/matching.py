"""From the names in a list to those of the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from analysis.data import schema
from analysis.data.reading.cells import some
from analysis.data.table import ProjectTable
from analysis.settings import suggest

KINDS = {
    "trial_id": "trial",
    "molecule": "drug",
    "indication": "indication",
    "mechanism": "target",
    "company": "sponsor",
}
BASE_RATE = "It gets the base rate and no rank."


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
        """A sentence for each name that has no match."""
        failed = self.matches.query("match == ''")
        sentences = [
            f"The {kind} {typed!r} has no match. {note}".strip() + (f" Nearest: {nearest}." if nearest else "")
            for kind, typed, nearest, note in failed[["kind", "typed", "nearest", "note"]].drop_duplicates().to_numpy()
        ]
        return sentences + [f"Rows {some(sorted(self.doubtful))} get the base rate and no rank."] * bool(self.doubtful)


def match(assets: pd.DataFrame, table: ProjectTable) -> Matched:
    """The assets with the table's names, and all that those names bring with them."""
    matched, rows = Matched(assets.copy()), table.rows
    known = schema.members(rows["indication"].drop_duplicates()).tolist()
    matched.doubt(matched.rename("indication", lambda n: Match([n]) if n in known else Match(note=suggest(n, known))))
    for parent in rows.columns.intersection(["market", "therapeutic_area"]):
        parents = matched.assets["indication"].map(rows.groupby("indication")[parent].first())
        matched.assets[parent] = matched.assets.get(parent, parents).fillna(parents)
    return matched
