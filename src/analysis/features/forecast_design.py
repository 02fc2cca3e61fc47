"""From the rows of a cohort to the numbers that the forecast's models share."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.schema import PHASES, positions
from analysis.features.design import Encoder, varying_columns

N_KNOTS = 33


class ForecastDesign:
    """The features that vary among the training `rows` and their `context`."""

    def __init__(self, rows: pd.DataFrame, context: pd.DataFrame) -> None:
        self.encoder = Encoder().fit(rows)
        features = pd.concat([context, self.encoder.transform(rows)], axis="columns")
        self.columns = varying_columns(features)
        values = features[self.columns].to_numpy(dtype=float)
        self._knots = [_mid_ranks(column) for column in values.T]
        ranks = pd.DataFrame(self._ranks(values))
        self._centres = ranks.groupby(rows["phase"].to_numpy()).mean().reindex(PHASES).to_numpy()
        self._spreads = ranks.std().fillna(0).clip(0.1).to_numpy()

    def features(self, rows: pd.DataFrame, context: pd.DataFrame) -> pd.DataFrame:
        """As numbers, with NaN for a blank."""
        return pd.concat([context, self.encoder.transform(rows)], axis="columns")[self.columns]

    def standardised(self, values: NDArray, phase: NDArray) -> NDArray:
        """Their ranks, centred in each phase and of unit spread. Counts and money are skewed, and ranks are not.

        A blank is 0, the phase's mean.
        """
        return np.nan_to_num((self._ranks(values) - self._centres[phase]) / self._spreads).clip(-3, 3)

    def _ranks(self, values: NDArray) -> NDArray:
        ranks = np.empty(values.shape, order="F")
        for at, knots in enumerate(self._knots):
            ranks[:, at] = np.interp(values[:, at], *knots)
        return ranks


def phase_positions(phases: pd.Series) -> NDArray:
    """Each row's position in PHASES."""
    return positions(phases, PHASES)


def _mid_ranks(column: NDArray) -> tuple[NDArray, NDArray]:
    values = np.sort(column[~np.isnan(column)])
    knots = np.unique(values[np.linspace(0, len(values) - 1, N_KNOTS).astype(int)])
    return knots, (values.searchsorted(knots, "left") + values.searchsorted(knots, "right")) / (2 * len(values))
