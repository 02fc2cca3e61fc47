"""The unit of work: one recipe on one split, seeded and cached on its own."""

import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.data import schema
from analysis.data.table import ProjectTable
from analysis.experiment import Experiment
from analysis.models.learners import HIST
from analysis.validation.splits import Split
from analysis.validation.workbench import Recipe, Workbench


@dataclass(frozen=True)
class Unit:
    """The validation rows that a recipe could score, with its probabilities. A failed unit has none, and an `error`."""

    rows: NDArray  # labels in the index of the table's rows
    passed: NDArray
    probability: NDArray
    training_rate: float = np.nan
    coverage: float = np.nan  # the share of training and validation rows that the recipe could use
    n_features: float = np.nan
    seconds: float = np.nan  # processor time to fit and predict, without the shared preprocessing
    weights: NDArray | None = None
    warning: str = ""
    error: str = ""


def run_units(
    experiment: Experiment, plan: Mapping[Split, Sequence[Recipe]], title: str
) -> dict[tuple[Split, Recipe], Unit]:
    """Every unit of the plan. Those that the cache lacks are fitted in one job a split, which shares its matrices."""
    return experiment.map_batches(fit_split, plan, title)


def fit_split(table: ProjectTable, split: Split, recipes: Sequence[Recipe]) -> list[Unit]:
    """Fit each recipe on one split."""
    bench = Workbench(table, split)
    return [_attempt(bench, recipe) for recipe in recipes]


def _attempt(bench: Workbench, recipe: Recipe) -> Unit:
    try:
        return _fit(bench, recipe)
    except MemoryError, OSError:
        raise  # the machine's fault, which may pass: it must not decide a choice, or be cached as a finding
    except Exception as error:  # one learner's failure is a finding, and must not take the others with it
        message = f"{type(error).__name__}: {error}".splitlines()[0]
        return Unit(np.empty(0, np.int32), np.empty(0, bool), np.empty(0), error=message)


def _fit(bench: Workbench, recipe: Recipe) -> Unit:
    with warnings.catch_warnings(record=True) as caught:  # the models chapter lists them
        n_features = np.nan if recipe.learner == HIST or recipe.members else bench.matrices(recipe)[0].shape[1]
        started = time.process_time()
        probability = bench.predict(recipe)
        seconds = time.process_time() - started
    if not np.isfinite(probability).all():
        raise ValueError("it returned probabilities that are not numbers")
    trained, scored = bench.covered(recipe)
    return Unit(
        rows=bench.sides.validation.index.to_numpy(np.int32)[scored],
        passed=schema.outcomes(bench.sides.validation).to_numpy(bool)[scored],
        probability=probability[scored],
        training_rate=float(bench.passed.mean()),
        coverage=float(np.append(trained, scored).mean()),
        n_features=n_features,
        seconds=seconds,
        weights=bench.weights.get(recipe),
        warning=f"{caught[0].category.__name__}: {caught[0].message}".splitlines()[0] if caught else "",
    )
