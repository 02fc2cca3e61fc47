"""The landscape around a project: how many others share its target, disease or company, and where they stand.

These features need only each project's latest state. They count no failures, which not every export can tell.
"""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from analysis.data import schema
from analysis.data.schema import ONGOING, PHASES, SUCCEEDED

# Projects are neighbours if they share a value in each column. The first column is the one that a feature belongs to.
NEIGHBOURHOODS = {
    "mechanism:": ("mechanism",),
    "mechanism:area_": ("mechanism", "therapeutic_area"),
    "mechanism:family_": ("mechanism", "market"),
    "indication:": ("indication",),
    "market:": ("market",),
    "company:": ("company",),
    "molecule:": ("molecule",),
}
OF_RUNNING = ("rivals", "ahead")  # the features that count running projects
# The columns of a tally: running in phase I, II or III, through phase III, and any other state.
_RUNNING, _THROUGH = slice(0, 3), 3


class Landscape(TransformerMixin, BaseEstimator):
    """For each neighbourhood, its other projects as they stand in the table that `fit` is given.

    `projects` counts them, `rivals` those running in the row's phase, `ahead` those running in a later one, and
    `through` those past phase III, all as log(1 + n). A project is never its own neighbour.
    """

    def fit(self, rows: pd.DataFrame, y: None = None) -> Self:
        projects = schema.latest_rows(rows).reset_index(drop=True)
        self.projects_ = _Projects(projects)
        self.states_ = _states(projects)
        self.neighbourhoods_ = {
            prefix: _Neighbourhoods(projects, columns, self.states_)
            for prefix, columns in NEIGHBOURHOODS.items()
            if set(columns) <= set(rows)
        }
        return self

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        plain = rows.reset_index(drop=True)
        own = self.projects_.find(plain)
        phase = schema.positions(plain["phase"], PHASES)[:, None]
        features: dict[str, NDArray] = {}
        for prefix, neighbourhoods in self.neighbourhoods_.items():
            tally = neighbourhoods.others(plain, own, self.states_)
            running = tally[:, _RUNNING]
            features |= {
                f"{prefix}projects": np.log1p(tally.sum(axis=1)),
                f"{prefix}rivals": np.log1p((running * (np.arange(3) == phase)).sum(axis=1)),
                f"{prefix}ahead": np.log1p((running * (np.arange(3) > phase)).sum(axis=1)),
                f"{prefix}through": np.log1p(tally[:, _THROUGH]),
            }
        return pd.DataFrame(features, index=rows.index)


class _Projects:
    """Which of a table's projects a row is. A list has IDs of its own, so there a drug in a disease names one."""

    def __init__(self, projects: pd.DataFrame) -> None:
        self.ids = pd.Index(projects["project_id"])
        self.columns = ["molecule" if "molecule" in projects else "mechanism", "indication"]
        names = self._names(projects)
        # Rivals share a target and a disease, so those name a project only in a table that has one for each pair.
        are_keys = "molecule" in projects or names.is_unique
        names = names.drop_duplicates(keep=False) if are_keys else names[:0]
        self.names, self.positions = pd.Index(names), np.append(names.index, -1)

    def find(self, rows: pd.DataFrame) -> NDArray:
        """Each row's position among the projects, or -1 for a new one. The rows are numbered from 0."""
        own = self.ids.get_indexer(rows["project_id"])
        names = self._names(rows[own < 0])
        own[names.index] = self.positions[self.names.get_indexer(names)]
        return own

    def _names(self, rows: pd.DataFrame) -> pd.Series:
        return pd.util.hash_pandas_object(rows.reindex(columns=self.columns).dropna().astype("str"), index=False)


class _Neighbourhoods:
    """For each combination of values of `columns`, how many projects are in each state."""

    def __init__(self, projects: pd.DataFrame, columns: tuple[str, ...], states: NDArray) -> None:
        self.columns = columns
        keys = _keys(projects, columns)
        codes, self.values = pd.factorize(keys)
        self.tallies = np.zeros((len(self.values) + 1, states.shape[1]))
        np.add.at(self.tallies, codes, states[keys.index])
        self.held = pd.Index(keys.index.to_numpy() * len(self.tallies) + codes).unique()  # keeps its hash table

    def others(self, rows: pd.DataFrame, own: NDArray, states: NDArray) -> NDArray:
        """Each row's tally, averaged over its combinations, without its `own` project (-1 if it is a new one)."""
        keys = _keys(rows, self.columns)
        row, codes = keys.index.to_numpy(), self.values.get_indexer(keys)
        itself = (codes >= 0) & (self.held.get_indexer(own[row] * len(self.tallies) + codes) >= 0)
        tallies = self.tallies[codes] - itself[:, None] * states[own[row]]
        return pd.DataFrame(tallies).groupby(row).mean().reindex(rows.index).to_numpy()


def _keys(rows: pd.DataFrame, columns: tuple[str, ...]) -> pd.Series:
    """One entry for each combination that a row holds, under the row's index."""
    keys = schema.members(rows[columns[0]])
    for name in columns[1:]:
        pairs = keys.rename("a").to_frame().join(schema.members(rows[name]).rename("b"), how="inner")
        keys = pairs["a"] + schema.SEPARATOR + pairs["b"]
    return keys


def _states(projects: pd.DataFrame) -> NDArray:
    status, phase = projects["status"], projects["phase"]
    states = [
        *((status == ONGOING) & (phase == p) for p in PHASES),
        (status == SUCCEEDED) & (phase == "III"),
    ]
    held = np.column_stack(states)
    return np.column_stack([held, ~held.any(axis=1)]).astype(float)
