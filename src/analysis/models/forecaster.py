"""Phasebook's forecast: the base rate, moved towards the pooled model and two rankings by their weights."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, special

from analysis.data.columns import Known
from analysis.data.schema import PHASES
from analysis.data.visibility import without_own_phase
from analysis.experiment import seed_for
from analysis.features.cohort_design import TRIAL_RUNNING, is_active
from analysis.models.lessons import TINY, ages_of
from analysis.models.paper import PaperForecaster
from analysis.models.pooled import FULL, Chains
from analysis.models.training import Training
from analysis.models.weights import BASE, MODEL, PAPER, RANKER, Weights, blend

YEARS_A_PHASE = 2.5  # how far off a later phase is taken to be, for drift alone
N_TYPICAL = 1000  # on-going rows that stand for their phase
_OF_PAPER = ":paper"  # ends the name of an input to the paper's ranking
_ACTIVE = f"{TRIAL_RUNNING}:base"  # the input that chooses between the two base rates


class Forecaster:
    """Chances for the projects that are on-going on the day of `training`. A project scores the same in any batch.

    Attributes:
        ongoing: For the table's own on-going rows, the base rate and the three chances that are weighed against it.
        weights: For each phase. Until they are set, every project gets the base rate.
        held_out: The grouped validation that set the weights, where no forward test could.
        shared_deviations: For each phase, draws of what moves the scores of all its projects together.
    """

    def __init__(self, training: Training, paper: PaperForecaster, chains: Chains) -> None:
        self.now, self.phases, self.base_rates = training.now, training.phases, training.base_rates
        self.durations, self.seed, self.paper = training.durations, training.seed, paper
        self.model, self.ranker = training.fit(chains)
        self.weights = dict.fromkeys(PHASES, Weights())
        self.held_out: pd.DataFrame | None = None
        self.shared_deviations = {phase: self._shared(phase) for phase in self.phases if chains == FULL}
        self._shifts: dict[tuple[str, str], list[float]] = {}
        inputs = self._with_activity(self.model.inputs(self.now.rows, self.now.context), self.now.rows)
        self.ongoing = pd.concat(self._level(inputs[self.now.rows["phase"] == phase], phase) for phase in self.phases)

    def inputs(self, rows: pd.DataFrame, phase: str) -> pd.DataFrame:
        """What the forecast sees of rows that are running in `phase`, as numbers."""
        rows = without_own_phase(rows, self.now.table.columns, True)
        return self._inputs(rows, self.now.describe(rows), phase)

    def mean(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """The chance of passing `phase`, for rows of `inputs`."""
        rankings = {RANKER: self.ranker.ranking(inputs, phase)} if self.weights[phase].ranker else {}
        if len((theirs := inputs.loc[:, inputs.columns.str.endswith(_OF_PAPER)]).columns):
            rankings[PAPER] = self.paper.ranking(theirs, phase)
        return blend(self._parts(inputs, phase, rankings), self.weights[phase])

    def draws(self, rows: pd.DataFrame, phase: str) -> NDArray:
        """Joint draws of that chance for rows that are all in one phase, `phase` or before it: `[n_draws, n_rows]`.

        The weights set each project's mean. The spread around it stays the model's, whatever they are: that projects
        cannot be ranked does not make their chances known, or independent.
        """
        wait = YEARS_A_PHASE * (PHASES.index(phase) - PHASES.index(rows["phase"].iloc[0]))
        rows = without_own_phase(rows, self.now.table.columns, True)
        rows = self._on_entering(rows, phase) if wait else rows
        context = self.now.describe(rows)
        if wait:  # the rankings are of running projects, so here the model and the base rate share their weight
            weights, base = self.weights[phase], self.base_rates.entering(phase)
            own = self.model.mean(self.model.inputs(rows, context, wait), phase)
            mean = base + weights.model / max(1 - weights.ranker - weights.paper, TINY) * (own - base)
        else:
            mean = self.mean(self._inputs(rows, context, phase), phase)
        return around(mean, self.model.deviations(rows, context, wait) + self._doubt(phase)[:, None])

    def _inputs(self, rows: pd.DataFrame, context: pd.DataFrame, phase: str) -> pd.DataFrame:
        inputs = self._with_activity(self.model.inputs(rows, context), rows)
        if phase in self.paper.phases and self.weights[phase].paper:
            return pd.concat([inputs, self.paper.inputs(rows, phase).add_suffix(_OF_PAPER)], axis="columns")
        return inputs

    def _with_activity(self, inputs: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        active = is_active(rows).astype(float).rename(_ACTIVE)
        return pd.concat([inputs, active], axis="columns") if TRIAL_RUNNING in self.now.rows else inputs

    def _level(self, inputs: pd.DataFrame, phase: str) -> pd.DataFrame:
        """The parts for the table's own projects, once each ranking is shifted so that they average the base rate."""
        rankings, active = {RANKER: self.ranker.ranking(inputs, phase)}, _is_active(inputs)
        if phase in self.paper.phases:
            rankings[PAPER] = self.paper.ongoing.loc[inputs.index, "ranking"].to_numpy()
        for name, scores in rankings.items():
            rates = ((float(self.base_rates.running(phase, kind)), scores[active == kind]) for kind in (True, False))
            self._shifts[name, phase] = [_shift_to(*pair) for pair in rates]
        return pd.DataFrame(self._parts(inputs, phase, rankings), inputs.index)

    def _parts(self, inputs: pd.DataFrame, phase: str, rankings: Mapping[str, NDArray]) -> dict[str, NDArray]:
        active = _is_active(inputs)
        parts = dict.fromkeys([BASE, RANKER, PAPER], self.base_rates.running(phase, active))
        for name, scores in rankings.items():
            parts[name] = special.ndtr(scores + np.where(active, *self._shifts[name, phase]))
        return parts | {MODEL: self.model.mean(inputs, phase)}

    def _shared(self, phase: str) -> NDArray:
        rows = self.now.rows[self.now.rows["phase"] == phase]
        rows = rows[:: len(rows) // N_TYPICAL + 1]
        if rows.empty:  # then projects of which nothing is known stand for the phase
            rows = rows.reindex(range(100)).assign(project_id=list(map(str, range(100))), phase=phase)
        return self.model.deviations(rows, self.now.describe(rows)).mean(axis=1) + self._doubt(phase)

    def _on_entering(self, rows: pd.DataFrame, phase: str) -> pd.DataFrame:
        """The present state of a project's work describes its present phase, and says nothing of a later one."""
        present = [name for name, column in self.now.table.columns.items() if column.known == Known.CURRENT]
        features = rows.columns.intersection(present)
        return rows.drop(columns=features).assign(phase=phase, phase_start=self.now.day)

    def _doubt(self, phase: str) -> NDArray:
        """The model takes the curves of time as given, but nobody has seen how the slowest projects end."""
        noise = np.random.default_rng(seed_for(self.seed, "tail", phase)).standard_normal(self.model.n_draws)
        ages = ages_of(self.now.context[self.now.rows["phase"] == phase])
        spread = self.durations[phase].doubt(ages) if phase in self.durations and len(ages) else 0.0
        rate = float(self.base_rates.running(phase))
        return (noise - noise.mean()) * (special.ndtri(min(rate + spread, 1 - TINY)) - special.ndtri(rate))


def around(mean: NDArray, deviations: NDArray) -> NDArray:
    """Chances with exactly this `mean[n_rows]`, and with these `deviations[n_draws, n_rows]` on the probit scale."""
    mean = np.clip(mean, TINY, 1 - TINY)
    draws = special.ndtr(special.ndtri(mean) * np.sqrt(1 + deviations.var(axis=0, dtype=float)) + deviations)
    found = draws.mean(axis=0)  # a little off, as the draws are neither normal nor many
    over = found > mean
    scale = np.where(over, mean, 1 - mean) / np.where(over, found, 1 - found)
    return draws * scale + np.where(over, 0, 1 - scale)


def _is_active(inputs: pd.DataFrame) -> NDArray:
    return np.broadcast_to(inputs.get(_ACTIVE, 1.0), len(inputs)) > 0


def _shift_to(rate: float, scores: NDArray) -> float:
    scores = scores if len(scores) else np.zeros(1)
    return optimize.brentq(lambda shift: special.ndtr(scores + shift).mean() - rate, -50, 50)
