"""Which decided projects an asset resembles, and whether it resembles anything that the model has learned from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data import schema
from analysis.data.table import ProjectTable
from analysis.features.membership import membership

N_ANALOGUES = 6
CATEGORY_WEIGHT = 3.0  # to share a disease or a target says more than to share one feature among many
N_PROBES = 200  # training rows whose nearest neighbours show how far apart projects usually are
RARELY = 0.99


class Likeness:
    """Gower's similarity to each of `reference`, from 0 to 1, over the columns that an asset has filled.

    Numbers are compared by their rank in `reference`, so that no unit or outlier rules. A blank there matches nothing.
    """

    def __init__(self, reference: pd.DataFrame, columns: Sequence[str]) -> None:
        self.reference = reference
        filled = [name for name in columns if name in reference and reference[name].notna().any()]
        numbers = [name for name in filled if pd.api.types.is_float_dtype(reference[name])]
        self._sorted = {name: np.sort(reference[name].dropna()) for name in numbers}
        self._ranks = {name: self._rank(name, reference[name].to_numpy()) for name in numbers}
        self._members = {name: membership(reference[name].astype("str")) for name in filled if name not in numbers}

    def to(self, asset: pd.Series) -> NDArray:
        total, weight = np.zeros(len(self.reference)), 0.0
        for name in (*self._ranks, *self._members):
            if pd.notna(asset[name]):
                counts_as = CATEGORY_WEIGHT if name in schema.CATEGORIES else 1.0
                total, weight = total + counts_as * self._match(name, asset[name]), weight + counts_as
        return total / max(weight, 1)

    def nearest(self, asset: pd.Series) -> pd.DataFrame:
        """The most similar other projects, with their `similarity`."""
        scored = self.reference.assign(similarity=self.to(asset))
        return scored[scored["project_id"] != asset["project_id"]].nlargest(N_ANALOGUES, "similarity")

    def is_isolated(self, asset: pd.Series) -> bool:
        """Whether its nearest neighbour is less like it than that of 99 in 100 reference projects is like them."""
        probes = self.reference.iloc[:: -(-len(self.reference) // N_PROBES)]
        # Each probe is compared on the asset's columns alone, or a sparse record would always look well matched.
        blanks = asset.index[asset.isna()].intersection(probes.columns).difference(["project_id"])
        usual = [self._closest(probe) for _, probe in probes.assign(**dict.fromkeys(blanks)).iterrows()]
        return bool(self._closest(asset) < np.quantile(usual, 1 - RARELY))

    def _closest(self, asset: pd.Series) -> float:
        others = (self.reference["project_id"] != asset["project_id"]).to_numpy()
        return float(self.to(asset).max(where=others, initial=0))

    def _rank(self, name: str, values: NDArray) -> NDArray:
        known = self._sorted[name]
        middle = (known.searchsorted(values, "left") + known.searchsorted(values, "right")) / 2
        return np.where(np.isnan(values), np.nan, middle / len(known))

    def _match(self, name: str, value: object) -> NDArray:
        if name in self._ranks:
            return np.nan_to_num(1 - np.abs(self._ranks[name] - self._rank(name, np.array([value]))))
        members, values = self._members[name]
        own = set(str(value).split(schema.SEPARATOR))
        held = np.zeros(len(values))
        held[[values.get_loc(item) for item in own if item in values]] = 1
        shared = members @ held
        return shared / (members.sum(axis=1) + len(own) - shared)  # Jaccard's index


def describing_columns(rows: pd.DataFrame, excluded: Sequence[str]) -> list[str]:
    """The categories and features that a model may see."""
    return [name for name in schema.category_columns(rows) + schema.feature_columns(rows) if name not in excluded]


def cautions(table: ProjectTable, rows: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """For each row, in words: the values that no decided project has had. Empty if there are none."""
    decided = table.rows[schema.is_decided(table.rows)]
    plain = rows.reset_index(drop=True)
    notes = pd.Series("", index=plain.index)
    for name in columns:
        if decided[name].isna().all():
            continue
        if pd.api.types.is_float_dtype(decided[name]):
            odd = (plain[name] < decided[name].min()) | (plain[name] > decided[name].max())
            notes += np.where(odd, f"{table.label(name)} is outside the range of decided projects. ", "")
        elif name in schema.CATEGORIES:
            seen = schema.members(plain[name]).isin(schema.members(decided[name]).unique()).groupby(level=0).any()
            odd = ~seen.reindex(plain.index, fill_value=True)
            notes += np.where(odd, f"{table.label(name)} has no decided project. ", "")
    return notes.str.rstrip().set_axis(rows.index)
