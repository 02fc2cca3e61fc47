"""How projects like this one have fared: success rates by category, and approvals elsewhere."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from analysis.data import schema
from analysis.data.schema import PHASES, SUCCEEDED
from analysis.features.draws import group_keys, uniform
from analysis.features.membership import crossed, membership

IN_AREA = "mechanism:area"
# Each rate is shrunk towards the first of its parents that the table has, or else its phase. Parents come first.
PARENTS = {
    "therapeutic_area": (),
    "market": ("therapeutic_area",),
    "indication": ("market", "therapeutic_area"),
    "company": (),
    "product_type": (),
    "mechanism": (),
    IN_AREA: ("mechanism",),
}
ELSEWHERE = ("mechanism", "molecule")
N_FOLDS = 5


class TrackRecords(TransformerMixin, BaseEstimator):
    """Success rates in a row's own phase, with the counts behind them.

    `fit` takes a history: the training projects of a split, or the table as of a cut-off. The output has
    `company:rate` and `company:count` for each category, the same for a mechanism within an area, and
    `mechanism:elsewhere` and `molecule:elsewhere`: whether a project in another indication has passed phase III.

    A rate is made of labels, so rows of the history itself must go through `fit_transform` or `cross_transform`, which
    leave out the row's whole fold. Leaving out the row alone is not enough. Within one company, each success would
    then get a slightly lower rate than each failure, and a tree could read the label from that gap.

    Args:
        strength: The parent's rate counts as this many projects.
        fold_by: Rows that share this column share a fold.
        skip: Categories that get no record, and are no parent either.
    """

    def __init__(
        self, strength: float = 5.0, fold_by: str = "project_id", skip: tuple[str, ...] = (), random_state: int = 0
    ) -> None:
        self.strength = strength
        self.skip = skip
        self.fold_by = fold_by
        self.random_state = random_state

    def fit(self, history: pd.DataFrame, y: None = None) -> Self:
        decided = history[schema.is_decided(history)]
        folds, passed = self._folds(decided), schema.outcomes(decided).to_numpy()
        # Tallies have the shape (..., fold, phase, [successes, decided]).
        tallies = np.zeros((len(decided), N_FOLDS, len(PHASES), 2))
        tallies[np.arange(len(decided)), folds, _phases(decided)] = np.column_stack([passed, np.ones_like(passed)])
        self.overall_ = tallies.sum(axis=0)
        self.tallies_ = {}
        names = [name for name in schema.category_columns(history) if name not in self.skip]
        for name in names + [IN_AREA] * ("mechanism" in names and "therapeutic_area" in names):
            members, values = membership(_category(decided, name))
            summed = members.T @ tallies.reshape(len(decided), self.overall_.size)
            self.tallies_[name] = values, summed.reshape(len(values), *self.overall_.shape)
        through = decided.assign(fold=folds)[(decided["phase"] == "III") & (decided["status"] == SUCCEEDED)]
        self.approvals_ = {
            name: _approvals(through, name) for name in ELSEWHERE if name in history.columns.difference(self.skip)
        }
        return self

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Track records for rows whose outcomes are not in the history."""
        return self._records(rows, np.full(len(rows), N_FOLDS))

    def cross_transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Track records for rows of the history, each from the folds that it is not in."""
        return self._records(rows, self._folds(rows))

    def fit_transform(self, history: pd.DataFrame, y: None = None) -> pd.DataFrame:
        return self.fit(history).cross_transform(history)

    def phase_rate(self, rows: pd.DataFrame) -> NDArray:
        """The history's success rate in each row's phase."""
        return self._phase_rate(_phases(rows), np.full(len(rows), N_FOLDS))

    def _folds(self, rows: pd.DataFrame) -> NDArray:
        return (uniform(group_keys(rows, self.fold_by), self.random_state) * N_FOLDS).astype(int)

    def _phase_rate(self, phases: NDArray, left_out: NDArray) -> NDArray:
        successes, decided = _without_each_fold(self.overall_)[left_out, phases].T
        return np.divide(successes, decided, out=np.full(len(phases), np.nan), where=decided > 0)

    def _records(self, rows: pd.DataFrame, left_out: NDArray) -> pd.DataFrame:
        phases = _phases(rows)
        rates = {"phase": self._phase_rate(phases, left_out)}
        # Counts from four folds in five are scaled up, so that they mean the same in training and in use.
        scale = np.where(left_out < N_FOLDS, N_FOLDS / (N_FOLDS - 1), 1.0)
        records = {}
        for name in filter(self.tallies_.__contains__, PARENTS):
            category = _category(rows, name)
            successes, decided = self._look_up(category, name, left_out, phases)
            parent = next(rates[broader] for broader in (*PARENTS[name], "phase") if broader in rates)
            weight = decided + self.strength
            rates[name] = np.divide(successes + self.strength * parent, weight, out=parent.copy(), where=weight > 0)
            blank = category.isna().to_numpy()
            records[f"{name}:rate"] = np.where(blank, np.nan, rates[name])
            records[f"{name}:count"] = np.where(blank, np.nan, decided * scale)
        for name, approvals in self.approvals_.items():
            records[f"{name}:elsewhere"] = _approved_elsewhere(rows, name, approvals, left_out)
        return pd.DataFrame(records, index=rows.index)

    def _look_up(self, category: pd.Series, name: str, left_out: NDArray, phases: NDArray) -> tuple[NDArray, NDArray]:
        """Successes and decided projects for each row, averaged over the values that it holds."""
        values, tallies = self.tallies_[name]
        members = membership(category, values)[0]
        row, value = members.nonzero()
        found = _without_each_fold(tallies)[value, left_out[row], phases[row]]
        held = np.maximum(members.sum(axis=1), 1)
        successes, decided = (np.bincount(row, column, len(category)) / held for column in found.T)
        return successes, decided


def _category(rows: pd.DataFrame, name: str) -> pd.Series:
    return crossed(rows["mechanism"], rows["therapeutic_area"]) if name == IN_AREA else rows[name]


def _phases(rows: pd.DataFrame) -> NDArray:
    """Each row's position in PHASES. A row in no phase is described as if it were entering phase I."""
    return np.maximum(schema.positions(rows["phase"], PHASES), 0)


def _without_each_fold(tallies: NDArray) -> NDArray:
    """Along the fold axis: the total without each fold in turn, and last the whole total."""
    total = tallies.sum(axis=-3, keepdims=True)
    return np.concatenate([total - tallies, total], axis=-3)


def _approvals(through: pd.DataFrame, name: str) -> pd.DataFrame:
    """Where each value has passed phase III. Two indications a fold are enough to tell if one is "elsewhere"."""
    found = through[["indication", "fold"]].join(schema.members(through[name]).rename("value"), how="inner")
    return found.drop_duplicates().groupby(["value", "fold"]).head(2)


def _approved_elsewhere(rows: pd.DataFrame, name: str, approvals: pd.DataFrame, left_out: NDArray) -> NDArray:
    rows = rows[[name, "indication"]].reset_index(drop=True)
    pairs = schema.members(rows[name]).rename("value").reset_index().merge(approvals, on="value")
    row = pairs["index"].to_numpy()
    counts = (pairs["indication"].array != rows["indication"].array[row]) & (pairs["fold"].to_numpy() != left_out[row])
    return np.where(rows[name].isna(), np.nan, np.isin(rows.index, row[counts]))
