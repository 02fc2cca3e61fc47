"""Which rows a fit learns from, and which it is scored on."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import pandas as pd

from analysis.data import schema
from analysis.data.history import as_of
from analysis.data.periods import Period, decided_in, recent_period
from analysis.data.table import ProjectTable
from analysis.data.visibility import for_comparison, known_at_start
from analysis.experiment import seed_for
from analysis.features.draws import group_keys, uniform
from analysis.settings import Settings

N_FOLDS = 5
INNER_SHARE = 0.3
N_LARGEST = 5


@dataclass(frozen=True)
class Protocol:
    """The rules of a validation. The defaults are the paper's; the robustness checks and the ladder vary them."""

    seed: int
    validation_share: float
    keep: tuple[str, ...] = ()  # withheld columns to let in
    drop: tuple[str, ...] = ()  # further columns to leave out
    scope: Literal["all", "recent", "without_largest"] = "all"
    whole_table_rates: bool = False
    late_features: bool = True
    blanks: Literal["kept", "neutralised", "alone"] = "kept"
    group_by: str = "project_id"

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls(settings.seed, settings.validation_share)


@dataclass(frozen=True)
class Split:
    """One division of a phase's decided projects: random, or with `period` by time.

    With `inner`, it divides that split's training rows again, into a holdout or one of the folds.
    """

    protocol: Protocol
    phase: str
    repeat: int = 0
    period: Period | None = None
    inner: int | Literal["holdout"] | None = None
    max_rows: int | None = None

    def seed(self, purpose: str) -> int:
        """The same under every protocol, so that results under two protocols are paired."""
        return seed_for(self.protocol.seed, self.phase, self.repeat, purpose)

    def holdout(self, max_rows: int | None) -> Split:
        return replace(self, inner="holdout", max_rows=max_rows)

    def folds(self, max_rows: int | None) -> list[Split]:
        return [replace(self, inner=fold, max_rows=max_rows) for fold in range(N_FOLDS)]


@dataclass(frozen=True)
class Sides:
    """`history` is all that may be learned from: every phase of every project outside `validation`."""

    history: pd.DataFrame
    training: pd.DataFrame
    validation: pd.DataFrame


def draw(table: ProjectTable, split: Split) -> Sides:
    """The rows on each side of a split."""
    sides = _by_time(table, split.phase, split.period) if split.period else _at_random(table, split)
    seen = for_comparison(table, split.protocol.keep, split.protocol.drop)
    sides = Sides(*(rows.filter(seen) for rows in (sides.history, sides.training, sides.validation)))
    if split.inner is not None:
        sides = _within_training(sides, split)
    if split.max_rows and len(sides.training) > split.max_rows:
        return replace(sides, training=sides.training.sample(split.max_rows, random_state=split.seed("sample")))
    return sides


def in_scope(table: ProjectTable, scope: str) -> pd.DataFrame:
    """The table's rows under a protocol's `scope`."""
    rows = table.rows
    if scope == "recent":
        return pd.concat([decided_in(table, recent_period(table)), table.ongoing()])
    if scope == "without_largest":
        return rows[~rows["indication"].isin(largest_indications(table))]
    return rows


def largest_indications(table: ProjectTable) -> list[str]:
    """The indications with the most clinical projects."""
    projects = table.rows[table.rows["phase"].isin(schema.PHASES)].drop_duplicates("project_id")
    return list(projects["indication"].value_counts().index[:N_LARGEST])


def _at_random(table: ProjectTable, split: Split) -> Sides:
    protocol = split.protocol
    rows = in_scope(table, protocol.scope)
    if not protocol.late_features:
        rows = known_at_start(table).loc[rows.index]
    decided = rows[(rows["phase"] == split.phase) & schema.is_decided(rows)]
    # Not stratified: which side a project is on must not depend on any label.
    place = _places(group_keys(decided, protocol.group_by), split.seed("split"))
    return _hold_out(rows, decided, place <= protocol.validation_share, protocol.group_by)


def _by_time(table: ProjectTable, phase: str, period: Period) -> Sides:
    before, later = as_of(table, period[0]), decided_in(table, period)
    shared = [name for name in before.rows if name in later]
    return Sides(before.rows[shared], before.decided(phase)[shared], later.loc[later["phase"] == phase, shared])


def _within_training(sides: Sides, split: Split) -> Sides:
    # Training labels are fair to use, so the inner splits are stratified.
    place = _places(sides.training["project_id"], split.seed("holdout" if split.inner == "holdout" else "tuning"))
    place = place.groupby(sides.training["status"]).rank(pct=True)
    held = place <= INNER_SHARE if split.inner == "holdout" else (place * N_FOLDS - 1e-9) // 1 == split.inner
    return _hold_out(sides.history, sides.training, held, "project_id")


def _places(keys: pd.Series, seed: int) -> pd.Series:
    """Each row's place in a random order, from 0 to 1. Rows with one key share a place."""
    return pd.Series(uniform(keys, seed), index=keys.index).rank(pct=True)


def _hold_out(rows: pd.DataFrame, decided: pd.DataFrame, held: pd.Series, group_by: str) -> Sides:
    groups = pd.Series(pd.factorize(group_keys(rows, group_by))[0], rows.index)
    return Sides(rows[~groups.isin(groups[decided.index[held]])], decided[~held], decided[held])
