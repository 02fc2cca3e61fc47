"""Choose each learner's missing-value method, selector, hyperparameter and cut-off, on training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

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
        choices: For each split, each learner's choice so far, by name. It starts at the learner's defaults.
    """

    def __init__(self, experiment: Experiment, splits: Sequence[Split], learners: Sequence[Learner]) -> None:
        self._experiment, self._learners = experiment, learners
        self._trials: list[pd.DataFrame] = []
        singles = [learner for learner in learners if learner not in (HIST, ENSEMBLE)]
        self.choices = {
            split: {one.name: Choice(Recipe(one, option=one.options(False)[0])) for one in singles} for split in splits
        }

    @property
    def trials(self) -> pd.DataFrame:
        """Every option tried: `phase`, `repeat`, `model`, `step`, `option`, `auc`, `coverage`, `features`, `chosen`."""
        return pd.concat(self._trials, ignore_index=True)

    def run(self) -> Self:
        """Take all three steps as the paper does."""
        effort = self._experiment.settings.effort
        rows = effort.selection_rows
        self.choose("missing", missing_methods, lambda split: [split.holdout(rows)])
        self.choose("selector", selectors, lambda split: [split.holdout(rows)])
        self.choose("option", lambda learner: learner.options(effort.full_grids), lambda split: split.folds(rows))
        return self.finish()

    def finish(self) -> Self:
        """Set each cut-off from the inner splits of the last step, and form the ensemble."""
        for choices in self.choices.values():
            choices.update(
                {name: replace(c, cutoff=best_cutoff(*c.pooled())) for name, c in choices.items() if c.units}
            )
            if ENSEMBLE in self._learners:
                models = self._experiment.settings.models
                choices[ENSEMBLE.name] = _ensemble([c for name, c in choices.items() if name in models and c.units])
            if HIST in self._learners:
                choices[HIST.name] = Choice(Recipe(HIST), HIST_CUTOFF)
        return self

    def chosen(self) -> pd.DataFrame:
        """What each single learner gets in each phase."""
        return pd.DataFrame(
            {
                "phase": split.phase,
                "model": name,
                "missing": choice.recipe.missing,
                "selector": choice.recipe.selector,
                "tuned": choice.recipe.learner.tuning.title if choice.recipe.learner.tuning else "",
                "option": choice.recipe.option,
                "cutoff": choice.cutoff,
                "auc": choice.auc,
            }
            for split, choices in self.choices.items()
            for name, choice in choices.items()
            if choice.recipe.learner not in (ENSEMBLE, DISCR, HIST)
        )

    def choose(
        self, step: str, among: Callable[[Learner], list[str]], on: Callable[[Split], list[Split]]
    ) -> pd.DataFrame:
        """Vary the field `step` of each recipe, keep the variant with the highest AUC, and return what was tried.

        Args:
            among: A learner's options. The first wins a tie.
            on: The inner splits of a split's training rows that they are judged on.
        """
        variants = {
            (split, name): [replace(choice.recipe, **{step: option}) for option in among(choice.recipe.learner)]  # type: ignore[arg-type]
            for split, choices in self.choices.items()
            for name, choice in choices.items()
        }
        plan: dict[Split, list[Recipe]] = {}
        for (split, _), recipes in variants.items():
            for part in on(split):
                plan.setdefault(part, []).extend(recipes)
        units = run_units(self._experiment, plan, _TITLES[step])

        records = []
        for (split, name), recipes in variants.items():
            tried = [Choice(recipe, units=tuple(units[part, recipe] for part in on(split))) for recipe in recipes]
            if tried:
                best = max(tried, key=lambda choice: choice.auc if choice.eligible else -1)
                self.choices[split][name] = best
                records += [_record(split, step, choice, choice is best) for choice in tried]
        self._trials.append(pd.DataFrame(records))
        return self._trials[-1].copy()


_TITLES = {"missing": "Choosing missing-value methods", "selector": "Choosing selectors", "option": "Tuning"}


def missing_methods(learner: Learner) -> list[str]:
    """The ways in which a learner can meet blanks."""
    if learner == DISCR:  # the baseline is fixed: only its cut-off is tuned
        return []
    return [OWN, NEIGHBOURS, COMPLETE] if learner.handles_missing else [NEIGHBOURS, COMPLETE]


def selectors(learner: Learner) -> list[str]:
    """The ways in which its features can be selected."""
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
