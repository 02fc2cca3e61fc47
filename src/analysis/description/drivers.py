"""What BART relies on, and whether its chains and a second implementation agree."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.bart import IMPORTANCE, INFERENCE, BartClassifier
from analysis.contents import Contents
from analysis.data import schema
from analysis.data.table import ProjectTable
from analysis.data.visibility import for_comparison
from analysis.experiment import seed_for
from analysis.features.design import Design, varying_columns
from analysis.features.names import feature_label
from analysis.models.learners import bart
from analysis.validation.comparison import Comparison
from analysis.validation.metrics import measures
from analysis.validation.splits import Protocol, Split
from analysis.validation.units import run_units
from analysis.validation.workbench import OWN, Recipe

if TYPE_CHECKING:
    from xarray import DataTree

N_PROFILED = 3  # features with a partial-dependence curve, in each phase
N_SAMPLED = 200  # projects that curves are averaged over and chains are checked on
MAX_ROWS = 10_000  # decided projects that a phase's posterior is fitted on
ENGINE_CHECK_ROWS = 2_000


@dataclass(frozen=True)
class Fitted:
    """One phase's BART, one of fewer trees for counting splits, their rows in random order, and partial dependence."""

    model: BartClassifier
    sparse: BartClassifier
    features: pd.DataFrame
    dependence: pd.DataFrame


class Drivers(Contents):
    """Long runs of BART for each phase, on its decided projects with all features and their blanks."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.experiment = comparison.experiment

    @cached_property
    def fits(self) -> dict[str, Fitted]:
        """For each phase, the fitted `model`, the `sparse` one, and their `features`."""
        engine, phases = self.experiment.settings.bart_engine, self.comparison.phases
        calls = [(self.comparison.protocol, phase, engine) for phase in phases]
        return dict(zip(phases, self.experiment.map(_fit, calls, "Sampling BART's posterior"), strict=True))

    def inclusion(self) -> pd.DataFrame:
        """Each feature's `share` of all splits."""
        return self._labelled({phase: _inclusion(f.sparse, f.features) for phase, f in self.fits.items()}, "feature")

    def interactions(self) -> pd.DataFrame:
        """Each pair's `share` of the pairs of features that split on one path of a tree."""
        return self._labelled({phase: _interactions(fit) for phase, fit in self.fits.items()}, "first", "second")

    def dependence(self) -> pd.DataFrame:
        """For the most used features: the mean `probability` if all projects had `value`, with a 90% credible band."""
        return self._labelled({phase: fit.dependence for phase, fit in self.fits.items()}, "feature")

    def diagnostics(self) -> pd.DataFrame:
        """ArviZ's R-hat and bulk effective sample size for the probabilities of single projects."""
        return convergence(self._posteriors())[0]

    def trace(self) -> pd.DataFrame:
        """Each chain's draws of the probability for the project with the median R-hat."""
        return convergence(self._posteriors())[1]

    def engines(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Both engines on one split of the smallest phase: each project's two probabilities, and the scores."""
        phase = min(self.comparison.phases, key=lambda phase: len(self.experiment.table.decided(phase)))
        split = Split(self.comparison.protocol, phase, max_rows=ENGINE_CHECK_ROWS)
        recipes = {engine: Recipe(bart(engine), OWN) for engine in ("numba", "pymc")}
        fitted = run_units(self.experiment, {split: list(recipes.values())}, "Comparing with PyMC-BART")
        units = {engine: fitted[split, recipe] for engine, recipe in recipes.items()}
        if errors := [unit.error for unit in units.values() if unit.error]:
            raise RuntimeError(errors[0])
        pairs = pd.DataFrame({"phase": phase, **{engine: unit.probability for engine, unit in units.items()}})
        scores = pd.DataFrame(
            {
                "phase": phase,
                "engine": engine,
                **measures(u.passed, u.probability, u.training_rate),
                "seconds": u.seconds,
            }
            for engine, u in units.items()
        )
        return pairs, scores.assign(correlation=pairs["numba"].corr(pairs["pymc"]))

    def _posteriors(self) -> dict[str, DataTree]:
        return {phase: fit.model.to_arviz(fit.features.head(N_SAMPLED)) for phase, fit in self.fits.items()}

    def _labelled(self, by_phase: Mapping[str, pd.DataFrame], *features: str) -> pd.DataFrame:
        frame, label = _stacked(by_phase), cache(partial(feature_label, self.experiment.table))
        return frame.assign(label=[" × ".join(map(label, names)) for names in frame[list(features)].to_numpy()])


def convergence(posteriors: Mapping[str, DataTree]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """From each phase's `to_arviz`: R-hat and ESS over its projects, and the draws of a typical one."""
    found = {phase: _convergence(tree["posterior"]["probability"].to_numpy()) for phase, tree in posteriors.items()}
    return _stacked({p: pair[0] for p, pair in found.items()}), _stacked({p: pair[1] for p, pair in found.items()})


def _stacked(by_phase: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(by_phase, names=["phase"]).reset_index("phase").reset_index(drop=True)


def _fit(table: ProjectTable, protocol: Protocol, phase: str, engine: str) -> Fitted:
    seed = seed_for(protocol.seed, phase, "drivers")
    rows = table.decided(phase).sample(frac=1, random_state=seed).head(MAX_ROWS)
    design = Design(tuple(table.withheld), random_state=seed).fit(table.rows[for_comparison(table)])
    features = design.cross_transform(rows)
    features = features[varying_columns(features)]
    model, sparse = (
        bart(engine).build("", seed).set_params(**settings).fit(features, schema.outcomes(rows))
        for settings in (INFERENCE, IMPORTANCE)
    )
    profiled = [name for name in _inclusion(sparse, features)["feature"] if features[name].nunique() > 1][:N_PROFILED]
    curves = [_dependence(model, features.head(N_SAMPLED), features[name]) for name in profiled]
    return Fitted(model, sparse, features, pd.concat(curves))


def _inclusion(model: BartClassifier, features: pd.DataFrame) -> pd.DataFrame:
    shares = pd.DataFrame({"feature": features.columns, "share": model.inclusion_proportions_})
    return shares.sort_values("share", ascending=False, kind="stable")


def _interactions(fit: Fitted) -> pd.DataFrame:
    names = fit.features.columns
    first, second = np.triu_indices(len(names), k=1)
    pairs = {"first": names[first], "second": names[second], "share": fit.sparse.interactions_[first, second]}
    return pd.DataFrame(pairs).sort_values("share", ascending=False, kind="stable")


def _dependence(model: BartClassifier, sample: pd.DataFrame, feature: pd.Series) -> pd.DataFrame:
    values = np.unique(feature.quantile(np.linspace(0.02, 0.98, 13), interpolation="nearest"))
    if len(values) < 2:  # a rare yes or no
        values = np.array([feature.min(), feature.max()])
    means = np.array([model.predict_draws(sample.assign(**{str(feature.name): v})).mean(axis=1) for v in values])
    low, high = np.quantile(means, [0.05, 0.95], axis=1)
    curve = {"value": values, "probability": means.mean(axis=1), "low": low, "high": high}
    return pd.DataFrame({"feature": feature.name, **curve})


def _convergence(draws: NDArray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Diagnostics and one trace, from `draws` of shape (chains, draws, projects)."""
    from arviz_stats.base import array_stats  # takes a second to import, which no other chapter should wait for

    rhat = array_stats.rhat(draws, chain_axis=0, draw_axis=1)
    ess = array_stats.ess(draws, chain_axis=0, draw_axis=1, method="bulk")
    diagnostics = {
        "chains": draws.shape[0],
        "draws": draws.shape[0] * draws.shape[1],
        "projects": draws.shape[2],
        "rhat_median": np.median(rhat),
        "rhat_worst": rhat.max(),
        "ess_median": np.median(ess),
        "ess_worst": ess.min(),
    }
    typical = pd.DataFrame(draws[:, :, np.argsort(rhat)[len(rhat) // 2]]).rename_axis(index="chain", columns="draw")
    return pd.DataFrame([diagnostics]), typical.stack().rename("probability").reset_index()
