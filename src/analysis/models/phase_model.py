"""The model of one phase inside each forecaster. Each gives draws of the chance of passing, `[n_draws, n_rows]`."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, special

from analysis.bart import BartClassifier
from analysis.features.cohort_design import YEARS_IN_PHASE
from analysis.features.design import source_column, varying_columns
from analysis.features.missing import NeighbourImputer
from analysis.models.durations import Durations
from analysis.models.linear_score import fit_linear_score

N_STAND_INS = 8
MAX_LEVEL_ROWS = 8_000  # set the level of the correction for censoring well enough, in bounded memory
TINY = 1e-6  # keeps log-odds finite


class Trees:
    """BART on the features that vary in training.

    Trees that never saw a feature blank would send a blank to an arbitrary side. Such a row gets the average over
    stand-ins that span the training values: an asset with few columns, or a result of a phase that is yet to run.
    """

    def __init__(self, features: pd.DataFrame, passed: NDArray, bart: BartClassifier) -> None:
        self.columns = varying_columns(features) or list(features.columns[:1])
        self.bart = bart.fit(self.matrix(features), passed)
        complete = features[self.columns].dropna(axis="columns")
        self.stand_ins = self.matrix(_stand_ins(complete))

    def matrix(self, inputs: pd.DataFrame) -> NDArray:
        return inputs.reindex(columns=self.columns).to_numpy(dtype=float)

    def draws(self, inputs: pd.DataFrame) -> NDArray:
        values = self.matrix(inputs)
        gaps = np.isnan(values) & ~np.isnan(self.stand_ins[0])
        draws = self.bart.predict_draws(np.where(gaps, self.stand_ins[0], values))
        if (lacking := gaps.any(axis=1)).any():
            filled = (np.where(gaps[lacking], stand_in, values[lacking]) for stand_in in self.stand_ins[1:])
            draws[:, lacking] = sum(map(self.bart.predict_draws, filled), draws[:, lacking]) / N_STAND_INS
        return draws


class PaperModel:
    """BART after 5NN imputation, in which decided and on-going projects each lend values to their own kind."""

    def __init__(self, features: pd.DataFrame, passed: NDArray, ongoing: pd.DataFrame, bart: BartClassifier) -> None:
        self.trees = Trees(NeighbourImputer().fit_transform(features), passed, bart)
        self.known = list(ongoing.dropna(axis="columns", how="all"))
        self.imputer = NeighbourImputer().fit(ongoing[self.known]) if self.known else None

    def draws(self, inputs: pd.DataFrame, within: float = np.inf) -> NDArray:
        return self.trees.draws(self.imputer.transform(inputs[self.known]) if self.imputer else inputs)


class CohortModel:
    """BART's posterior, moved halfway to a ridge score. Its probability is that of passing given a decision.

    Related projects are often decided together, and trees take such a cluster for strong evidence. The ridge score's
    penalty is chosen on held-out `groups`, so it does not.
    """

    def __init__(self, features: pd.DataFrame, passed: NDArray, groups: pd.Series, bart: BartClassifier) -> None:
        self.trees = Trees(features, passed, bart)
        self.line = fit_linear_score(self.trees.matrix(features), passed, groups)

    def log_odds(self, inputs: pd.DataFrame) -> NDArray:
        draws = special.logit(self.trees.draws(inputs).clip(TINY, 1 - TINY))
        return draws + (self.line.decision_function(self.trees.matrix(inputs)) - draws.mean(axis=0)) / 2

    def draws(self, inputs: pd.DataFrame, within: float = np.inf) -> NDArray:
        return special.expit(self.log_odds(inputs))


class TimedModel:
    """A `CohortModel` corrected for censoring, for a table with dates.

    The cohort model sees only projects that were decided within their window, which favours the outcome that comes
    sooner. The durations say by how much, so that is taken out. What a project's own time in phase says is put in.

    Args:
        rows: `passed`, `window` and `group` for each row of `features`.
        spells: The `years` that each project has spent in the phase, and `passed`: 1, 0 or NaN.
    """

    def __init__(self, features: pd.DataFrame, rows: pd.DataFrame, spells: pd.DataFrame, bart: BartClassifier) -> None:
        passed = rows["passed"].to_numpy()
        self.cohort = CohortModel(features.drop(columns=YEARS_IN_PHASE), passed, rows["group"], bart)
        seed = int(bart.random_state)  # type: ignore[arg-type]
        self.durations = Durations.fit(spells["years"], spells["passed"], bart.n_chains * bart.n_draws, seed)
        self.typical_age = features[YEARS_IN_PHASE].median()
        some = slice(None, None, -(-len(rows) // MAX_LEVEL_ROWS))
        selection = self._evidence(features.iloc[some], rows["window"].to_numpy()[some])
        typical = selection.mean(axis=0)
        selected = self.cohort.log_odds(features.iloc[some]).mean(axis=0) + typical
        level = optimize.brentq(lambda shift: special.expit(selected + shift).mean() - passed.mean(), -50, 50)
        self.level = level - (selection - typical).mean(axis=1, keepdims=True)  # [n_draws, 1]

    def draws(self, inputs: pd.DataFrame, within: float = np.inf) -> NDArray:
        """With `within`, the probability is that of passing given a decision in so many years."""
        return special.expit(self.cohort.log_odds(inputs) + self.level + self._evidence(inputs, within))

    def _evidence(self, inputs: pd.DataFrame, within: NDArray | float) -> NDArray:
        return self.durations.evidence(inputs[YEARS_IN_PHASE].fillna(self.typical_age), within)


type PhaseModel = PaperModel | CohortModel | TimedModel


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
