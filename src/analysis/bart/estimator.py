"""BART as a scikit-learn classifier."""

from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state, check_scalar, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.bart import chain, importance
from analysis.bart.schedule import Schedule

if TYPE_CHECKING:
    from xarray import DataTree

INFERENCE: dict[str, Any] = {"n_trees": 200, "n_chains": 4, "n_burn": 150, "n_draws": 250, "thin": 5}
"""Settings for intervals. The defaults are enough only to rank rows.

Among many small trees each is easily replaced, so a chain forgets the trees that it first found.
"""

IMPORTANCE: dict[str, Any] = {"n_trees": 50, "n_chains": 10, "n_burn": 300, "n_draws": 50, "thin": 8}
"""Settings for inclusion proportions and interactions.

Features compete for splits only if trees are few. Such a chain stays near its first trees, so many are pooled.
"""

_BLOCK = 1024  # rows predicted at a time


class BartClassifier(ClassifierMixin, BaseEstimator):
    """Probit Bayesian additive regression trees for two classes. Features may hold NaN.

    Parameters
    ----------
    n_trees : Trees in the sum.
    n_burn : Sweeps that each chain discards at its start.
    n_draws : Draws that each chain keeps.
    n_chains : Independent chains.
    random_state : Seed. One seed gives one result, whatever `n_jobs` is.
    n_jobs : Threads on which the chains run. None is one, and -1 is one for each core.
    engine : "numba" is this package's sampler. "pymc" is PyMC-BART, which has its own priors and is far slower.
    thin : Sweeps for each kept draw.

    Examples
    --------
    >>> X = np.array([[0.0], [1.0], [np.nan]]).repeat(30, axis=0)
    >>> model = BartClassifier().fit(X, np.isnan(X[:, 0]))
    >>> model.predict([[1.0], [np.nan]])
    array([False,  True])
    >>> model.predict_draws([[1.0], [np.nan]]).shape
    (1000, 2)
    """

    def __init__(
        self,
        n_trees: int = 50,
        n_burn: int = 250,
        n_draws: int = 1000,
        n_chains: int = 1,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        engine: Literal["numba", "pymc"] = "numba",
        thin: int = 1,
    ) -> None:
        self.n_trees = n_trees
        self.n_burn = n_burn
        self.n_draws = n_draws
        self.n_chains = n_chains
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.engine = engine
        self.thin = thin

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Sample the posterior given `X[n_rows, n_features]` and `y[n_rows]`."""
        for name, least in {"n_trees": 1, "n_burn": 0, "n_draws": 1, "n_chains": 1, "thin": 1}.items():
            check_scalar(getattr(self, name), name, Integral, min_val=least)
        if self.engine not in ("numba", "pymc"):
            raise ValueError(f"engine must be 'numba' or 'pymc', not {self.engine!r}.")
        features, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        classes = np.unique(labels)
        if classes.size == 1:
            raise ValueError(f"BART needs two classes to learn from, but y has one class: every label is {classes[0]}.")
        if classes.size > 2:
            raise ValueError(f"Only binary classification is supported, but y has {classes.size} classes.")
        entropy = check_random_state(self.random_state).randint(2**32, size=4, dtype=np.uint32)
        seeds = np.random.SeedSequence(entropy).spawn(self.n_chains)
        schedule = Schedule(seeds, int(self.n_burn), int(self.n_draws), int(self.thin))
        problem = features, labels == classes[1], int(self.n_trees), schedule
        if self.engine == "numba":
            self.posterior_ = chain.sample(*problem, self.n_jobs)
        else:
            from analysis.bart import pymc_engine  # PyMC takes seconds to import

            self.posterior_ = pymc_engine.sample(*problem)
        self.classes_ = classes
        return self

    def predict_draws(self, X: ArrayLike) -> np.ndarray:
        """Posterior draws of the probability of `classes_[1]`, as `[n_chains * n_draws, n_rows]`, chain by chain."""
        features = self._features(X)
        draws = np.empty((self.posterior_.intercept.size, len(features)))
        for block in gen_batches(len(features), _BLOCK):
            draws[:, block] = self.posterior_.draws(features[block])
        return draws

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The posterior mean probability of each class, as `[n_rows, 2]`."""
        features = self._features(X)
        blocks = (self.posterior_.draws(features[block]) for block in gen_batches(len(features), _BLOCK))
        mean = np.concatenate([draws.mean(axis=0, dtype=np.float64) for draws in blocks])
        return np.column_stack([1 - mean, mean])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The more probable class of each row."""
        choice = self.predict_proba(X).argmax(axis=1)
        return self.classes_[choice]

    def to_arviz(self, X: ArrayLike) -> DataTree:
        """The posterior in ArviZ's format: `probability[chain, draw, row]` for `X`, and `n_splits[chain, draw]`."""
        from arviz_base import from_dict  # takes a second to import

        shape = self.n_chains, self.n_draws
        posterior = {
            "probability": self.predict_draws(X).reshape(*shape, -1),
            "n_splits": self.posterior_.n_splits.reshape(shape),
        }
        return from_dict({"posterior": posterior}, dims={"probability": ["row"]})

    @property
    def inclusion_proportions_(self) -> np.ndarray:
        """Each feature's share of the splits in all kept trees, as `[n_features]`."""
        check_is_fitted(self)
        _, feature = self.posterior_.split_features()
        return importance.inclusion_proportions(feature, self.n_features_in_)

    @property
    def interactions_(self) -> np.ndarray:
        """Each pair's share of the features that split on one path, as a symmetric `[n_features, n_features]`."""
        check_is_fitted(self)
        return importance.interactions(*self.posterior_.split_features(), self.n_features_in_)

    def _features(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags
