"""Phasebook's forecast: the base rate, moved towards the pooled model and the paper's ranking by their weights."""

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
from analysis.models.pooled import FULL, Effort
from analysis.models.training import Training
from analysis.models.weights import BASE, MODEL, PAPER, Weights, blend

YEARS_A_PHASE = 2.5  # how far off a later phase is taken to be, for drift alone
_OF_PAPER = ":paper"  # ends the name of an input to the paper's ranking
_ACTIVE = f"{TRIAL_RUNNING}:base"
N_TYPICAL = 1000  # on-going rows that stand for their phase


class Forecaster:
    """Chances for the projects that are on-going on the day of `training`. A project scores the same in any batch.

    Attributes:
        weights: For each phase. Until they are set, every project gets the base rate.
        shared_deviations: For each phase, draws of what moves the scores of all its projects together.
        held_out: The grouped validation that set the weights, where no forward test could.
    """

    def __init__(self, training: Training, paper: PaperForecaster, effort: Effort) -> None:
        self.now, self.phases, self.base_rates = training.now, training.phases, training.base_rates
        self.durations, self.has_cohorts, self.seed = training.durations, training.has_cohorts, training.seed
        self.model, self.paper = training.fit(effort), paper
        self.weights = dict.fromkeys(PHASES, Weights())
        self.held_out: pd.DataFrame | None = None
        self.shared_deviations = {phase: self._shared(phase) for phase in self.phases if effort == FULL}
        self._shifts = {phase: self._levelling(phase) for phase in self.phases if phase in paper.phases}

    def inputs(self, rows: pd.DataFrame, phase: str) -> pd.DataFrame:
        """What the forecast sees of rows that are running in `phase`, as numbers."""
        rows = without_own_phase(rows, self.now.table.columns, True)
        inputs = self.model.inputs(rows, self.now.describe(rows))
        if TRIAL_RUNNING in self.now.rows:
            inputs[_ACTIVE] = is_active(rows).astype(float)
        if phase in self._shifts and self.weights[phase].paper:
            inputs = pd.concat([inputs, self.paper.inputs(rows, phase).add_suffix(_OF_PAPER)], axis="columns")
        return inputs

    def mean(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """The chance of passing `phase`, for rows of `inputs`."""
        active = np.broadcast_to(inputs.get(_ACTIVE, 1.0), len(inputs)) > 0
        theirs = inputs.loc[:, inputs.columns.str.endswith(_OF_PAPER)]
        ranking = self.paper.ranking(theirs, phase) if len(theirs.columns) else None
        return blend(self._parts(inputs, phase, active, ranking), self.weights[phase])

    def ongoing(self) -> pd.DataFrame:
        """The three chances that are weighed, for the table's own on-going rows."""
        rows, found = self.now.rows, pd.DataFrame(np.nan, self.now.rows.index, [BASE, MODEL, PAPER])
        for phase, inputs in self.model.inputs(rows, self.now.context).groupby(rows["phase"]):
            if phase in self.phases:
                ranking = self.paper.ongoing.loc[inputs.index, "ranking"] if phase in self._shifts else None
                parts = self._parts(inputs, phase, is_active(rows)[inputs.index].to_numpy(), ranking)
                found.loc[inputs.index] = pd.DataFrame(parts, inputs.index)
        return found

    def draws(self, rows: pd.DataFrame, phase: str) -> NDArray:
        """Joint draws of that chance for rows that are all in one phase, `phase` or before it: `[n_draws, n_rows]`.

        The weights set each project's mean. The spread around it stays the model's, whatever they are: that projects
        cannot be ranked does not make their chances known, or independent.
        """
        wait = YEARS_A_PHASE * (PHASES.index(phase) - PHASES.index(rows["phase"].iloc[0]))
        rows = without_own_phase(rows, self.now.table.columns, True)
        rows = self._on_entering(rows, phase) if wait else rows
        context = self.now.describe(rows)
        if wait:
            base, own = self.base_rates.entering(phase), self.model.mean(self.model.inputs(rows, context, wait), phase)
            mean = blend({BASE: base, MODEL: own, PAPER: base}, self.weights[phase])
        else:
            mean = self.mean(self.inputs(rows, phase), phase)
        return around(mean, self.model.deviations(rows, context, wait) + self._doubt(phase)[:, None])

    def _parts(self, inputs: pd.DataFrame, phase: str, active: NDArray, ranking: NDArray | None) -> dict[str, NDArray]:
        """The paper's part is its ranking, set to the level of the base rate."""
        base = self.base_rates.running(phase, active)
        paper = base if ranking is None else special.ndtr(ranking + np.where(active, *self._shifts[phase]))
        return {BASE: base, MODEL: self.model.mean(inputs, phase), PAPER: paper}

    def _shared(self, phase: str) -> NDArray:
        rows = self.now.rows[self.now.rows["phase"] == phase]
        rows = (
            rows[:: len(rows) // N_TYPICAL + 1]
            if len(rows)
            else pd.DataFrame({"project_id": map(str, range(100)), "phase": phase})
        )
        rows = rows.reindex(columns=self.now.rows.columns).astype(self.now.rows.dtypes)
        return self.model.deviations(rows, self.now.describe(rows)).mean(axis=1) + self._doubt(phase)

    def _on_entering(self, rows: pd.DataFrame, phase: str) -> pd.DataFrame:
        """The present state of a project's work describes its present phase, and says nothing of a later one."""
        present = [name for name, column in self.now.table.columns.items() if column.known == Known.CURRENT]
        blanks = {name: rows[name].where(pd.Series(False, rows.index)) for name in present if name in rows}
        return rows.assign(**blanks, phase=phase, phase_start=self.now.day)

    def _doubt(self, phase: str) -> NDArray:
        """The model takes the curves of time as given, but nobody has seen how the slowest projects end."""
        noise = np.random.default_rng(seed_for(self.seed, "tail", phase)).standard_normal(self.model.n_draws)
        ages = ages_of(self.now.context[self.now.rows["phase"] == phase])
        spread = self.durations[phase].doubt(ages) if phase in self.durations and len(ages) else 0.0
        rate = float(self.base_rates.running(phase))
        return ((noise - noise.mean()) * (special.ndtri(min(rate + spread, 1 - TINY)) - special.ndtri(rate))).astype(
            "f"
        )

    def _levelling(self, phase: str) -> list[float]:
        """What to add to the paper's scores of active and of idle projects, so that they average the base rate."""
        rows = self.now.rows[self.now.rows["phase"] == phase]
        scores = self.paper.ongoing.loc[rows.index, "ranking"].to_numpy()
        rates = {active: float(self.base_rates.running(phase, active)) for active in (True, False)}
        return [_shift_to(rate, scores[is_active(rows) == active]) for active, rate in rates.items()]


def around(mean: NDArray, deviations: NDArray) -> NDArray:
    """Chances with exactly this `mean[n_rows]`, and with these `deviations[n_draws, n_rows]` on the probit scale."""
    mean = np.clip(mean, TINY, 1 - TINY)
    draws = special.ndtr(special.ndtri(mean) * np.sqrt(1 + deviations.var(axis=0, dtype=float)) + deviations)
    found = draws.mean(axis=0)  # a little off, as the draws are neither normal nor many
    over = found > mean
    scale = np.where(over, mean, 1 - mean) / np.where(over, found, 1 - found)
    return draws * scale + np.where(over, 0, 1 - scale)


def _shift_to(rate: float, scores: NDArray) -> float:
    scores = scores if len(scores) else np.zeros(1)
    return optimize.brentq(lambda shift: special.ndtr(scores + shift).mean() - rate, -50, 50)
