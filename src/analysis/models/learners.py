"""The learners: how each is built, and what is tuned."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import get_tags

from analysis.bart import BartClassifier
from analysis.errors import InputError
from analysis.features.scaling import make_scaler
from analysis.models.baselines import HistoricalRate
from analysis.models.ensemble import Blend
from analysis.models.forests import BoostedTrees, RandomForest
from analysis.models.network import Network
from analysis.models.probit import Probit, StepwiseProbit
from analysis.models.svm import KernelSvm

QUICK_GRID = 2  # the quick preset tries this many values from the front of each grid


@dataclass(frozen=True)
class Tuning:
    """One hyperparameter. `grid` maps a label to a value, with the default first."""

    title: str
    parameter: str
    grid: Mapping[str, Any]


@dataclass(frozen=True)
class Learner:
    """A named scikit-learn classifier. `name` and `variant` identify it in the cache."""

    name: str
    estimator: BaseEstimator = field(repr=False, compare=False)
    handles_missing: bool = field(default=False, repr=False, compare=False)
    tuning: Tuning | None = field(default=None, repr=False, compare=False)
    variant: str = ""

    def options(self, full: bool) -> list[str]:
        """The labels of the values to try, default first; one empty label if nothing is tuned."""
        return list(self.tuning.grid)[: None if full else QUICK_GRID] if self.tuning else [""]

    def build(self, option: str, seed: int) -> BaseEstimator:
        """A fresh estimator, with the labelled value (or the default) and every part seeded."""
        estimator = clone(self.estimator)
        if self.tuning:
            estimator.set_params(**{self.tuning.parameter: self.tuning.grid[option or self.options(False)[0]]})
        return estimator.set_params(**{name: seed for name in estimator.get_params() if name.endswith("random_state")})


def _scaled(model: BaseEstimator) -> Pipeline:
    return Pipeline([("scale", make_scaler()), ("model", model)])


def _counts(*values: int) -> dict[str, int]:
    return {str(value): value for value in values}


def bart(engine: str) -> Learner:
    """BART on either engine."""
    trees = Tuning("trees", "n_trees", _counts(50, 100, 25, 200))
    return Learner(
        "BART", BartClassifier().set_params(engine=engine), handles_missing=True, tuning=trees, variant=engine
    )


def base_learners(bart_engine: str = "numba") -> dict[str, Learner]:
    """The paper's seven single learners, by name."""
    layers = {"1": (32,), "2": (32, 16), "3": (32, 16, 8)}
    kernels = {"radial": "rbf", "linear": "linear", "quadratic": "poly"}
    learners = [
        bart(bart_engine),
        Learner(
            "RF",
            RandomForest(),
            handles_missing=True,
            tuning=Tuning("variables a split", "max_features", _counts(6, 3, 12)),
        ),
        Learner(
            "C5.0-style",
            BoostedTrees(),
            handles_missing=True,
            tuning=Tuning("iterations", "n_estimators", _counts(50, 25, 10, 100)),
        ),
        Learner("SVM", _scaled(KernelSvm()), tuning=Tuning("kernel", "model__kernel", kernels)),
        Learner("PROBIT", _scaled(Probit())),
        Learner("ANN", _scaled(Network()), tuning=Tuning("hidden layers", "model__hidden_layer_sizes", layers)),
        Learner("DT", DecisionTreeClassifier(max_depth=8, min_samples_leaf=25), handles_missing=True),
    ]
    return {learner.name: learner for learner in learners}


ENSEMBLE = Learner("ENSEMBLE", Blend())
HIST = Learner("HIST", HistoricalRate())
DISCR = Learner("DISCR", _scaled(StepwiseProbit()))


def own_learner(name: str, estimator: BaseEstimator) -> Learner:
    """A user's classifier. Its code is outside the cache's key, so its results are never reused by another call."""
    if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
        raise InputError(f"{name} must be a scikit-learn classifier, such as LogisticRegression().")
    if name in (*base_learners(), ENSEMBLE.name, HIST.name, DISCR.name):
        raise InputError(f"{name} is the name of a built-in model. Choose another.")
    if not hasattr(estimator, "predict_proba"):
        estimator = CalibratedClassifierCV(estimator)
    return Learner(name, clone(estimator), get_tags(estimator).input_tags.allow_nan, variant=uuid.uuid4().hex)
