"""From one method's probabilities, phase by phase, to each project's chance of approval."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data import schema
from analysis.data.schema import PHASES
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.forecast.literature import literature_rates
from analysis.models.forecasters import Forecaster, Method, fit_forecaster

# What a phase's probabilities rest on where no model can be fitted.
PLAIN = "plain rate"
N_DRAWS = 1000
LITERATURE_WEIGHT = 4.0  # the literature's rate counts as this many decided projects in a plain rate
_BLOCK = 8192  # rows scored at a time, which bounds the memory


@dataclass(frozen=True)
class Outlook:
    """What lies ahead of some rows. Draws are joint: one draw is one state of the model for all of them.

    Attributes:
        success: Draws of the probability of passing each row's own phase, `[n_draws, n_rows]`.
        approval: Draws of the probability of passing that phase and all that follow.
        entering: The probability of starting each phase that is still to come, `[n_rows, n_phases]`.
    """

    success: NDArray
    approval: NDArray
    entering: NDArray


class Scorer:
    """Scores each phase with the first of `methods` that can model it, or else with a plain rate."""

    def __init__(self, experiment: Experiment, *methods: Method) -> None:
        self.experiment = experiment
        self.methods = methods
        self._fitted: dict[str, Forecaster | None] = {}

    @cached_property
    def bases(self) -> dict[str, str]:
        """For each phase: `phasebook`, `paper` or `plain rate`."""
        return {phase: next((m for m in self.methods if self._covers(m, phase)), PLAIN) for phase in PHASES}

    def forecaster(self, phase: str) -> Forecaster:
        """The model behind `phase`."""
        if (forecaster := self._fitted.get(self.bases[phase])) is None:
            raise UnsupportedError(
                f"Phase {phase} has too few decided projects for a model, so all get one plain rate."
            )
        return forecaster

    def success(self, rows: pd.DataFrame) -> NDArray:
        """Draws of the probability of passing each row's own phase, `[n_draws, n_rows]`."""
        draws = np.empty((N_DRAWS, len(rows)), dtype=np.float32)
        for phase, block in _blocks(rows):
            draws[:, block] = self._draws(rows.iloc[block], phase)
        return draws

    def outlook(self, rows: pd.DataFrame, success: NDArray | None = None) -> Outlook:
        """The way to approval: each later phase is forecast as if the project, as it is today, were entering it."""
        success = self.success(rows) if success is None else success
        approval, entering = success.copy(), np.zeros((len(rows), len(PHASES)))
        for phase, block in _blocks(rows):
            for later in range(PHASES.index(phase) + 1, len(PHASES)):
                entering[block, later] = approval[:, block].mean(axis=0, dtype=float)
                approval[:, block] *= self._draws(rows.iloc[block], PHASES[later])
        if self.experiment.table.source.phase3_ends_at == "filing":
            approval *= self.experiment.settings.review_success
        return Outlook(success, approval, entering)

    def plain_rate(self, phase: str) -> NDArray:
        """Draws of the phase's success rate, from its decided projects with the literature's rate as a weak prior."""
        table = self.experiment.table
        passed = schema.outcomes(table.decided(phase))
        prior = literature_rates(table.source.phase3_ends_at).loc[phase, "mean"]
        rng = np.random.default_rng(seed_for(self.experiment.settings.seed, "plain rate", phase))
        successes, failures = passed.sum(), len(passed) - passed.sum()
        return rng.beta(successes + LITERATURE_WEIGHT * prior, failures + LITERATURE_WEIGHT * (1 - prior), N_DRAWS)

    def _draws(self, rows: pd.DataFrame, phase: str) -> NDArray:
        if self.bases[phase] == PLAIN:
            return self.plain_rate(phase)[:, None]
        draws = self.forecaster(phase).draws(rows, phase)
        return draws[np.arange(N_DRAWS) * len(draws) // N_DRAWS]

    def _covers(self, method: Method, phase: str) -> bool:
        if method not in self._fitted:
            try:
                self._fitted[method] = fit_forecaster(self.experiment, method)
            except UnsupportedError:
                self._fitted[method] = None
        forecaster = self._fitted[method]
        return forecaster is not None and phase in forecaster.phases


def _blocks(rows: pd.DataFrame) -> list[tuple[str, NDArray]]:
    """The positions of the rows, a phase and a block at a time."""
    by_phase = {phase: np.flatnonzero(rows["phase"] == phase) for phase in PHASES}
    return [
        (phase, at[start : start + _BLOCK]) for phase, at in by_phase.items() for start in range(0, len(at), _BLOCK)
    ]
