"""Choose each learner's missing-value method, selector, hyperparameter and cut-off, on training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.experiment import Experiment
from analysis.features.selection import SELECTORS
from analysis.models.baselines import HIST_CUTOFF
from analysis.models.ensemble import N_MEMBERS, Blend
from analysis.models.learners import DISCR, ENSEMBLE, HIST, Learner
from analysis.validation.metrics import auc, best_cutoff
from analysis.validation.splits import Split
from analysis.validation.units import Unit, run_units
from analysis.validation.workbench import COMPLETE, NEIGHBOURS, NO_SELECTOR, OWN, Recipe


@dataclass(frozen=True)
class Choice:
    """A recipe and its cut-off. With no cut-off, the training success rate serves as one."""

    recipe: Recipe
    cutoff: float | None = None
    units: tuple[Unit, ...] = field(default=(), repr=False)  # on the inner splits that it was last judged on

    @property
    def auc(self) -> float:
        return float(np.mean([auc(unit.passed, unit.probability) for unit in self.units]))

    @property
    def coverage(self) -> float:
        return float(np.mean([unit.coverage for unit in self.units]))

    @property
    def eligible(self) -> bool:
        """Whether it scored every project on every inner split."""
        return self.coverage == 1 and not np.isnan(self.auc)

    def pooled(self) -> tuple[NDArray, NDArray]:
        """Outcomes and probabilities over all those inner splits."""
        return np.concatenate([u.passed for u in self.units]), np.concatenate([u.probability for u in self.units])


class Selection:
    """The paper's three steps, one after the other, for each learner on the training rows of each split.

    Attributes:
        choices: For each split, each learner's final choice, by name.
        trials: Every option tried: `phase`, `repeat`, `model`, `step`, `option`, `auc`, `coverage`, `features`
            and `chosen`.
    """

    def __init__(self, experiment: Experiment, splits: Sequence[Split], learners: Sequence[Learner]) -> None:
        self._experiment = experiment
        self._records: list[dict[str, object]] = []
        singles = [learner for learner in learners if learner not in (HIST, ENSEMBLE)]
        self.choices = {
            split: {one.name: Choice(Recipe(one, option=one.options(False)[0])) for one in singles} for split in splits
        }
        effort = experiment.settings.effort
        self._step("missing", _missing_methods, lambda split: [split.holdout(effort.selection_rows)])
        self._step("selector", _selectors, lambda split: [split.holdout(effort.selection_rows)])
        self._step(
            "option", lambda one: one.options(effort.full_grids), lambda split: split.folds(effort.selection_rows)
        )
        for choices in self.choices.values():
            choices.update({name: replace(c, cutoff=best_cutoff(*c.pooled())) for name, c in choices.items()})
            if ENSEMBLE in learners:
                choices[ENSEMBLE.name] = _ensemble(
                    [c for name, c in choices.items() if name in experiment.settings.models]
                )
            if HIST in learners:
                choices[HIST.name] = Choice(Recipe(HIST), HIST_CUTOFF)
        self.trials = pd.DataFrame(self._records)

    def _step(self, step: str, options: Callable[[Learner], list[str]], inner: Callable[[Split], list[Split]]) -> None:
        """Vary the field `step` of each recipe, and keep the variant with the highest AUC; the first wins a tie."""
        variants = {
            (split, name): [replace(choice.recipe, **{step: option}) for option in options(choice.recipe.learner)]  # type: ignore[arg-type]
            for split, choices in self.choices.items()
            for name, choice in choices.items()
        }
        plan: dict[Split, list[Recipe]] = {}
        for (split, _), recipes in variants.items():
            for part in inner(split):
                plan.setdefault(part, []).extend(recipes)
        units = run_units(self._experiment, plan, _TITLES[step])

        for (split, name), recipes in variants.items():
            tried = [Choice(recipe, units=tuple(units[part, recipe] for part in inner(split))) for recipe in recipes]
            if tried:
                best = max(tried, key=lambda choice: choice.auc if choice.eligible else -1)
                self.choices[split][name] = best
                self._records += [_record(split, step, choice, choice is best) for choice in tried]


_TITLES = {"missing": "Choosing missing-value methods", "selector": "Choosing selectors", "option": "Tuning"}


def _missing_methods(learner: Learner) -> list[str]:
    if learner == DISCR:  # the baseline is fixed: only its cut-off is tuned
        return []
    return [OWN, NEIGHBOURS, COMPLETE] if learner.handles_missing else [NEIGHBOURS, COMPLETE]


def _selectors(learner: Learner) -> list[str]:
    return [] if learner == DISCR else [NO_SELECTOR, *SELECTORS]


def _ensemble(candidates: list[Choice]) -> Choice:
    """The best three by cross-validated AUC. Their out-of-fold probabilities give the blend its cut-off too."""
    members = sorted((choice for choice in candidates if choice.eligible), key=lambda choice: -choice.auc)[:N_MEMBERS]
    recipe = Recipe(ENSEMBLE, members=tuple(member.recipe for member in members))
    passed, inputs = members[0].pooled()[0], np.column_stack([member.pooled()[1] for member in members])
    return Choice(recipe, best_cutoff(passed, Blend().fit(inputs, passed).predict_proba(inputs)[:, 1]))


def _record(split: Split, step: str, choice: Choice, chosen: bool) -> dict[str, object]:
    return {
        "phase": split.phase,
        "repeat": split.repeat,
        "model": choice.recipe.learner.name,
        "step": step,
        "option": getattr(choice.recipe, step),
        "auc": choice.auc,
        "coverage": choice.coverage,
        "features": np.mean([unit.n_features for unit in choice.units]),
        "chosen": chosen,
    }
