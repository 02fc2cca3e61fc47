"""One split, made ready once for all the learners that are fitted on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.model_selection import train_test_split

from analysis.data import schema
from analysis.data.table import ProjectTable
from analysis.features.design import Design, redundant_in_a_regression, varying_columns
from analysis.features.missing import MAX_MISSING_SHARE, HotDeck, NeighbourImputer
from analysis.features.selection import SELECTORS
from analysis.models.learners import DISCR, HIST, Learner
from analysis.validation.splits import INNER_SHARE, Sides, Split, draw

OWN, NEIGHBOURS, COMPLETE = "own handling", "5NN", "complete case"
NO_SELECTOR = "none"
MAX_BLEND_ROWS = 5_000  # that the ensemble's members are fitted on once more, to be weighed


@dataclass(frozen=True)
class Recipe:
    """A learner with its missing-value method, selector and hyperparameter; or the ensemble with its members."""

    learner: Learner
    missing: str = NEIGHBOURS
    selector: str = NO_SELECTOR
    option: str = ""
    members: tuple[Recipe, ...] = ()


class Workbench:
    """A split's matrices. Track records, imputation, each selector and each fit are computed once, when first used."""

    def __init__(self, table: ProjectTable, split: Split) -> None:
        self.split = split
        self.sides = draw(table, split)
        self._withheld = tuple(name for name in table.withheld if name not in split.protocol.keep)
        if split.protocol.blanks == "neutralised":
            deck = HotDeck(split.seed("hot deck")).fit(self.sides.history)
            history = deck.transform(self.sides.history)
            self.sides = Sides(history, history.loc[self.sides.training.index], deck.transform(self.sides.validation))
        self.passed = schema.outcomes(self.sides.training).to_numpy()
        self._supports: dict[str, NDArray] = {}
        self._predictions: dict[Recipe, NDArray] = {}
        self.weights: dict[Recipe, NDArray] = {}

    @cached_property
    def history(self) -> pd.DataFrame:
        """What success rates are computed from. The ladder's first step adds the validation rows, on purpose."""
        leaked = self.split.protocol.whole_table_rates
        return pd.concat([self.sides.history, self.sides.validation]) if leaked else self.sides.history

    @cached_property
    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The training and validation features, with their gaps."""
        protocol = self.split.protocol
        design = Design(self._withheld, protocol.group_by, self.split.seed("folds")).fit(self.history)
        describe = design.transform if protocol.whole_table_rates else design.cross_transform
        training, validation = describe(self.sides.training), design.transform(self.sides.validation)
        if protocol.blanks == "alone":
            training, validation = training.isna().astype(float), validation.isna().astype(float)
        columns = varying_columns(training)
        return training[columns], validation[columns]

    @cached_property
    def imputed(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        imputer = NeighbourImputer(random_state=self.split.seed("donors")).fit(self.frames[0])
        return imputer.transform(self.frames[0]), imputer.transform(self.frames[1])

    def columns(self, recipe: Recipe) -> NDArray:
        """A mask of the features that a recipe uses."""
        training = self.frames[0]
        mask = np.ones(training.shape[1], dtype=bool)
        if recipe.learner == DISCR:
            mask &= ~redundant_in_a_regression(training.columns)
        if recipe.missing == COMPLETE:
            mask &= training.isna().mean().to_numpy() <= MAX_MISSING_SHARE
        if recipe.selector != NO_SELECTOR:
            if recipe.selector not in self._supports:
                selector = SELECTORS[recipe.selector](self.split.seed(recipe.selector))
                self._supports[recipe.selector] = selector.fit(self.imputed[0], self.passed).get_support()
            mask &= self._supports[recipe.selector]
        return mask

    def covered(self, recipe: Recipe) -> tuple[NDArray, NDArray]:
        """Masks of the training and validation rows that a recipe can use: for complete cases, those without a gap."""
        if recipe.missing != COMPLETE:
            return np.ones(len(self.passed), dtype=bool), np.ones(len(self.sides.validation), dtype=bool)
        training, validation = (frame.loc[:, self.columns(recipe)].notna().all(axis=1) for frame in self.frames)
        return training.to_numpy(), validation.to_numpy()

    def matrices(self, recipe: Recipe) -> tuple[NDArray, NDArray]:
        """The training and validation matrices that a recipe's learner receives."""
        training, validation = self.frames if recipe.missing == OWN else self.imputed
        return training.to_numpy()[:, self.columns(recipe)], validation.to_numpy()[:, self.columns(recipe)]

    def fit(self, recipe: Recipe, rows: NDArray | None = None) -> BaseEstimator:
        """The recipe's learner, fitted on the training rows at the positions `rows`, or on all."""
        usable = np.flatnonzero(self.covered(recipe)[0])
        rows = usable if rows is None else np.intersect1d(rows, usable)
        estimator = recipe.learner.build(recipe.option, self.split.seed(recipe.learner.name))
        return estimator.fit(self.matrices(recipe)[0][rows], self.passed[rows])

    def predict(self, recipe: Recipe) -> NDArray:
        """The probability of success for each validation row."""
        if recipe not in self._predictions:
            if recipe.learner == HIST:
                model, inputs = HIST.build("", 0).fit(self.history), self.sides.validation
            elif recipe.members:
                model, inputs = self._blend(recipe), np.column_stack([self.predict(m) for m in recipe.members])
            else:
                model, inputs = self.fit(recipe), self.matrices(recipe)[1]
            self._predictions[recipe] = model.predict_proba(inputs)[:, 1]
        return self._predictions[recipe]

    def _blend(self, recipe: Recipe) -> BaseEstimator:
        """Weights from training rows that the members, fitted once more, have not seen."""
        seen, held = train_test_split(
            np.arange(len(self.passed)),
            test_size=INNER_SHARE,
            stratify=self.passed,
            random_state=self.split.seed("blend"),
        )
        inputs = [
            self.fit(m, seen[:MAX_BLEND_ROWS]).predict_proba(self.matrices(m)[0][held])[:, 1] for m in recipe.members
        ]
        blend = recipe.learner.build("", 0).fit(np.column_stack(inputs), self.passed[held])
        self.weights[recipe] = blend.weights_
        return blend
