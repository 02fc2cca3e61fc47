"""The whole path from rows to numbers: track records in, features encoded."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from analysis.data import schema
from analysis.features.membership import membership
from analysis.features.track_records import TrackRecords

# These two have few enough values to enter as yes/no columns too, beside their track records.
SMALL_CATEGORIES = ("therapeutic_area", "product_type")
MAX_LEVELS = 12
MIN_LEVEL_SHARE = 0.02


class Encoder(TransformerMixin, BaseEstimator):
    """Features as numbers. A category becomes a column `name=value` for each common value; a blank stays NaN."""

    def fit(self, rows: pd.DataFrame, y: None = None) -> Self:
        names = [name for name in SMALL_CATEGORIES if name in rows] + schema.feature_columns(rows)
        self.levels_ = {
            name: _common_values(rows[name]) if pd.api.types.is_string_dtype(rows[name].dtype) else None
            for name in sorted(names)
        }
        return self

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        columns: dict[str, np.ndarray] = {}
        for name, levels in self.levels_.items():
            if name not in rows:
                names = [name] if levels is None else [f"{name}={level}" for level in levels]
                columns |= dict.fromkeys(names, np.full(len(rows), np.nan))
            elif levels is None:
                columns[name] = rows[name].to_numpy(dtype=float, na_value=np.nan)
            else:
                held = membership(rows[name], levels)[0].toarray()
                held[rows[name].isna().to_numpy()] = np.nan
                columns |= {f"{name}={level}": column for level, column in zip(levels, held.T, strict=True)}
        return pd.DataFrame(columns, index=rows.index)


class Design(TransformerMixin, BaseEstimator):
    """Rows of the project table as a numeric frame, with NaN where a value is missing.

    `fit` takes a history of all phases, on-going rows included, in the columns that `data.visibility` allows.
    As with `TrackRecords`, rows of that history go through `fit_transform` or `cross_transform`, and any others
    through `transform`.

    Args:
        skip: Categories to leave out.
        fold_by: Rows that share this column share a fold of the track records.
    """

    def __init__(self, skip: tuple[str, ...] = (), fold_by: str = "project_id", random_state: int = 0) -> None:
        self.skip = skip
        self.fold_by = fold_by
        self.random_state = random_state

    def fit(self, history: pd.DataFrame, y: None = None) -> Self:
        records = TrackRecords(fold_by=self.fold_by, skip=self.skip, random_state=self.random_state)
        self.track_records_ = records.fit(history)
        clinical = history[history["phase"].isin(schema.PHASES)]
        self.encoder_ = Encoder().fit(clinical.drop(columns=list(self.skip), errors="ignore"))
        return self

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self._join(self.track_records_.transform(rows), rows)

    def cross_transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self._join(self.track_records_.cross_transform(rows), rows)

    def fit_transform(self, history: pd.DataFrame, y: None = None) -> pd.DataFrame:
        return self.fit(history).cross_transform(history)

    def _join(self, records: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([records, self.encoder_.transform(rows)], axis=1)


def source_column(feature: str) -> str:
    """The table's column that a feature such as `company:rate` or `product_type=Vaccine` is made from."""
    return feature.partition("=")[0].partition(":")[0]


def redundant_in_a_regression(features: pd.Index) -> np.ndarray:
    """A mask of the yes/no columns that would make coefficients unreadable.

    These are each category's first value, which the intercept stands for, and all values of a category with a track
    record. Beside them, only the record's fold-to-fold noise would be left to fit, and that runs against the outcome.
    """
    sources = features.map(source_column)
    return features.str.contains("=", regex=False) & (sources.isin(SMALL_CATEGORIES) | ~sources.duplicated())


def varying_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that tell some rows from others, by value or by being blank."""
    return list(frame.columns[frame.nunique(dropna=False) > 1])


def _common_values(category: pd.Series) -> pd.Index:
    members, values = membership(category)
    counts = pd.Series(members.sum(axis=0), index=values)
    return (
        counts[counts >= MIN_LEVEL_SHARE * len(category)]
        .nlargest(MAX_LEVELS)
        .index.sort_values(key=lambda names: names.str.casefold())
    )
