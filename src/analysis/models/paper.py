"""The paper's way to forecast on-going projects: BART on all decided ones, after 5NN imputation."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.bart import BartClassifier
from analysis.data import schema
from analysis.data.schema import PHASES
from analysis.data.support import too_few
from analysis.data.table import ProjectTable
from analysis.data.visibility import known
from analysis.experiment import Experiment, seed_for
from analysis.features.design import Design, varying_columns
from analysis.features.missing import NeighbourImputer
from analysis.models.pooled import Chains

type Engine = Literal["numba", "pymc"]

CHAINS = Chains(8, 150, 125, 2)
N_AVERAGED = 100  # draws of the trees that make a ranking


class PaperForecaster:
    """A model for each of the `phases` that has enough decided projects in a table that `visibility.known` has passed.

    Decided and on-going projects each lend values to their own kind. A project scores the same alone or in a batch.

    Attributes:
        ongoing: The mean `chance` and the `ranking` of the table's own on-going rows.
    """

    def __init__(self, table: ProjectTable, chains: Chains, engine: Engine, seed: int) -> None:
        self.phases = tuple(phase for phase in PHASES if not too_few(table.decided(phase)))
        self._models: dict[str, _PhaseModel] = {}
        self.ongoing = pd.DataFrame(np.nan, table.ongoing().index, ["chance", "ranking"])
        if not self.phases:
            return
        self.design = Design(tuple(table.withheld), random_state=seed_for(seed, "folds")).fit(table.rows)
        decided, ongoing = table.rows[schema.is_decided(table.rows)], table.ongoing()
        features, donors = self.design.cross_transform(decided), self.design.transform(ongoing)
        for phase in self.phases:
            bart = BartClassifier(engine=engine, random_state=seed_for(seed, "paper", phase), **chains._asdict())
            rows = decided[decided["phase"] == phase]
            own = donors[ongoing["phase"] == phase]
            self._models[phase] = _PhaseModel(features.loc[rows.index], rows, own, bart)
            if len(own):
                own = self._models[phase].fill(own)
                self.ongoing.loc[own.index] = np.c_[self.draws(own, phase).mean(axis=0), self.ranking(own, phase)]

    def inputs(self, rows: pd.DataFrame, phase: str) -> pd.DataFrame:
        """The features of on-going rows of `phase`, without blanks."""
        return self._models[phase].fill(self.design.transform(rows))

    def draws(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """Draws of the chance of passing, `[n_draws, n_rows]`."""
        return self._models[phase].bart.predict_draws(inputs.to_numpy(dtype=float))

    def ranking(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """The mean score on the probit scale, `[n_rows]`."""
        return self._models[phase].mean_trees.scores(inputs.to_numpy(dtype=float))[0].astype(float)


def fit_paper(experiment: Experiment) -> PaperForecaster:
    """Today's, from the cache or else fitted."""
    return experiment.cached(_fit_paper, uses=("bart_engine", "seed"))


def _fit_paper(experiment: Experiment) -> PaperForecaster:
    return PaperForecaster(known(experiment.table), CHAINS, experiment.settings.bart_engine, experiment.settings.seed)


class _PhaseModel:
    def __init__(self, features: pd.DataFrame, rows: pd.DataFrame, donors: pd.DataFrame, bart: BartClassifier) -> None:
        features = NeighbourImputer().fit_transform(features.dropna(axis="columns", how="all"))
        self.known = list(donors[features.columns].dropna(axis="columns", how="all"))
        self.imputer = NeighbourImputer().fit(donors[self.known]) if self.known else None
        features = features[varying_columns(features) or features.columns[:1]]
        self.medians = features.median()
        self.bart = bart.fit(features.to_numpy(dtype=float), schema.outcomes(rows))
        self.mean_trees = self.bart.posterior_.averaged(N_AVERAGED)

    def fill(self, inputs: pd.DataFrame) -> pd.DataFrame:
        filled = self.imputer.transform(inputs[self.known]) if self.imputer else inputs
        return filled.reindex(columns=self.medians.index).fillna(self.medians)
