"""One phase's posterior, for rows that may lack what every training row had."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.bart import BartClassifier
from analysis.features.design import source_column, varying_columns

N_STAND_INS = 8


class PhaseModel:
    """BART on the features that vary in training.

    Trees that never saw a feature blank would send a blank to an arbitrary side. Such a row gets the average over
    stand-ins that span the training values: an asset with few columns, or a result of a phase that is yet to run.
    """

    def __init__(self, features: pd.DataFrame, passed: NDArray, bart: BartClassifier) -> None:
        self.columns = varying_columns(features) or list(features.columns[:1])
        features = features[self.columns]
        self.bart = bart.fit(features.to_numpy(), passed)
        self.stand_ins = _stand_ins(features.dropna(axis="columns")).reindex(columns=self.columns).to_numpy()

    def draws(self, inputs: pd.DataFrame) -> NDArray:
        """Posterior probabilities of passing, as `[n_draws, n_rows]`."""
        values = inputs.reindex(columns=self.columns).to_numpy(dtype=float)
        gaps = np.isnan(values) & ~np.isnan(self.stand_ins[0])
        draws = self.bart.predict_draws(np.where(gaps, self.stand_ins[0], values))
        if (lacking := gaps.any(axis=1)).any():
            filled = (np.where(gaps[lacking], stand_in, values[lacking]) for stand_in in self.stand_ins[1:])
            draws[:, lacking] = sum(map(self.bart.predict_draws, filled), draws[:, lacking]) / N_STAND_INS
        return draws


def _stand_ins(features: pd.DataFrame) -> pd.DataFrame:
    """A Latin hypercube of each feature's quantiles. The yes/no columns of one category stay together."""
    rng = np.random.default_rng(0)
    quantiles = ((np.arange(N_STAND_INS) + 0.5) / N_STAND_INS * len(features)).astype(int)
    groups: dict[str, list[str]] = {}
    for name in features:
        groups.setdefault(source_column(name) if "=" in name else name, []).append(name)
    stand_ins = pd.DataFrame(np.nan, index=range(N_STAND_INS), columns=features.columns)
    for names in groups.values():
        stand_ins[names] = features[names].sort_values(names).to_numpy()[rng.permutation(quantiles)]
    return stand_ins
