"""HIST: the industry's rule of thumb."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from analysis.features.track_records import TrackRecords

HIST_CUTOFF = 0.5


class HistoricalRate(ClassifierMixin, BaseEstimator):
    """The plain success rate of a row's indication in its phase; failing that, of its area, then of the phase.

    It takes rows of the project table, which hold their own outcomes, in place of a matrix and labels.
    """

    def fit(self, history: pd.DataFrame, y: None = None) -> Self:
        columns = ["project_id", "phase", "status", "indication", "therapeutic_area"]
        self.records_ = TrackRecords(strength=0).fit(history.filter(columns))
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, rows: pd.DataFrame) -> NDArray:
        rate = self.records_.transform(rows)["indication:rate"].to_numpy()
        rate = np.where(np.isnan(rate), self.records_.phase_rate(rows), rate)
        return np.column_stack([1 - rate, rate])

    def predict(self, rows: pd.DataFrame) -> NDArray:
        return (self.predict_proba(rows)[:, 1] > HIST_CUTOFF).astype(int)
