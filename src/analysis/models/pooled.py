"""One probit model of all three phases: trees, linear terms, random intercepts for related projects, and drift.

docs/forecaster.md writes it out.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.bart import mixed
from analysis.bart.mixed import Groups, Linear, Problem
from analysis.bart.schedule import Schedule
from analysis.data import cohorts
from analysis.data.schema import PHASES
from analysis.experiment import seed_for
from analysis.features.cohort_design import YEARS_IN_PHASE, Cohort
from analysis.features.draws import group_keys, uniform
from analysis.features.forecast_design import ForecastDesign, phase_positions
from analysis.features.keyed import quantile_levels
from analysis.models.durations import Durations
from analysis.models.lessons import Lessons, ages_of
from analysis.models.stand_ins import StandIns

# Prior medians of standard deviations, on the probit scale.
GROUP_SCALES = {"molecule": 0.3, "mechanism": 0.2, "company": 0.15, "indication": 0.15, "market": 0.1}
TREE_SCALE, SLOPE_SCALE = 0.35, 0.04
DRIFT_SCALE = 0.03  # of a year's step
KNOTS = np.arange(-16.0, 8.0, 2.0)  # years from today, between which drift is a straight line
UNDATED_GAP = 5.0  # the years by which decided projects are taken to precede today's, where no date tells
CHANCE_OF_USE = 0.6  # of a project at each of its cut-offs: see `_once`
TIME_EFFECT = f"{YEARS_IN_PHASE}:effect"
N_AVERAGED = 25  # draws of each chain's trees that make the mean


class Chains(NamedTuple):
    """How long the sampler runs."""

    n_chains: int
    n_burn: int
    n_draws: int
    thin: int


FULL, QUICK = Chains(4, 100, 125, 2), Chains(2, 50, 50, 2)  # for a forecast with intervals, and for a mean alone


class PooledModel:
    """The posterior, given `lessons`, for projects that are on-going on the day of `now`."""

    def __init__(
        self,
        lessons: Lessons,
        design: ForecastDesign,
        now: Cohort,
        durations: Mapping[str, Durations],
        chains: Chains,
        seed: int,
    ) -> None:
        self.design, self.day, self.durations, self.seed = design, now.day, durations, seed
        self.n_draws = chains.n_chains * chains.n_draws
        lasting = lessons.span_time
        lessons = lessons.where(_once(lessons, seed))
        rows, context = lessons.rows, lessons.context
        features = design.features(rows, context)
        self.stand_ins = StandIns(features, rows["phase"], chains.n_chains)
        names = [name for name in GROUP_SCALES if name in rows and name in now.rows and name not in now.table.withheld]
        coded = {name: pd.factorize(_keys(rows, name), sort=True) for name in names}
        # Otherwise today's groups count as new: their projects fare alike, but no better or worse than others.
        self.levels = {name: levels if lasting else levels[:0] for name, (_, levels) in coded.items()}
        phase, values = phase_positions(rows["phase"]), features.to_numpy(dtype=float)
        waited = ((self.day - lessons.seen["cutoff"]) / cohorts.YEAR).fillna(UNDATED_GAP).to_numpy()
        problem = Problem(
            lessons.seen["evidence"].to_numpy(),
            self._offset(phase, context),
            np.column_stack([phase, values]),
            TREE_SCALE,
            _time_terms(phase, self._began(context) - waited)
            | {"slopes": Linear(self.design.standardised(values, phase), SLOPE_SCALE)},
            {name: Groups(codes, GROUP_SCALES[name]) for name, (codes, _) in coded.items()},
        )
        drawn = mixed.sample(problem, Schedule(np.random.SeedSequence(seed).spawn(chains.n_chains), *chains[1:]))
        self.trees = [chain.trees for chain in drawn]
        self.mean_trees = [trees.averaged(N_AVERAGED) for trees in self.trees]
        self.effects = {name: np.concatenate([c.effects[name] for c in drawn]) for name in drawn[0].effects}
        self.scales = {name: np.stack([c.scales[name] for c in drawn]) for name in drawn[0].scales}
        self.means = {name: draws.mean(axis=0, dtype=float) for name, draws in self.effects.items()}
        some = slice(None, None, -(-len(now.rows) // 500) or 1)
        typical = (now.rows[some], now.context[some]) if len(now.rows) else (rows[:500], context[:500])
        self.flattening = float(np.sqrt(1 + self.deviations(*typical).var()))

    def inputs(self, rows: pd.DataFrame, context: pd.DataFrame, wait: float = 0.0) -> pd.DataFrame:
        """The features of rows whose phase begins in `wait` years, with the mean effect of their groups and of time."""
        phase = phase_positions(rows["phase"])
        of_groups = {
            f"{name}:effect": np.append(self.means[name], 0)[levels.get_indexer(_keys(rows, name))]
            for name, levels in self.levels.items()
        }
        terms = _time_terms(phase, self._began(context) + wait)
        time = self._offset(phase, context) + sum(part.columns @ self.means[name] for name, part in terms.items())
        effects = pd.DataFrame(of_groups | {TIME_EFFECT: time}, rows.index)
        return pd.concat([self.design.features(rows, context), effects], axis="columns")

    def mean(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """The posterior mean chance, with the uncertainty of a typical project: `[n_rows]`."""
        values, numbers = inputs[self.design.columns].to_numpy(dtype=float), np.full(len(inputs), PHASES.index(phase))
        filled = self.stand_ins.each(values, numbers)
        trees = [t.scores(np.column_stack([numbers, x]))[0] for t, x in zip(self.mean_trees, filled, strict=True)]
        effects = inputs[[*(f"{name}:effect" for name in self.levels), TIME_EFFECT]].to_numpy(dtype=float).sum(axis=1)
        score = (
            np.mean(trees, axis=0, dtype=float)
            + self.design.standardised(values, numbers) @ self.means["slopes"]
            + effects
        )
        return special.ndtr(score / self.flattening)

    def deviations(self, rows: pd.DataFrame, context: pd.DataFrame, wait: float = 0.0) -> NDArray:
        """Joint draws of each row's score, less their mean: `[n_draws, n_rows]`, chain by chain."""
        phase, values = phase_positions(rows["phase"]), self.design.features(rows, context).to_numpy(dtype=float)
        filled = np.column_stack([phase, self.stand_ins.middle(values, phase)])
        draws = np.concatenate([trees.scores(filled) for trees in self.trees])
        terms = {name: part.columns for name, part in _time_terms(phase, self._began(context) + wait).items()}
        terms["slopes"] = self.design.standardised(values, phase)
        draws += np.hstack([self.effects[name] for name in terms], dtype=float) @ np.hstack(list(terms.values())).T
        for name in self.levels:
            draws += self._intercepts(name, _keys(rows, name))
        return draws - draws.mean(axis=0, dtype=float).astype(np.float32)

    def _intercepts(self, name: str, keys: pd.Series) -> NDArray:
        """A group without a past gets draws from the prior that belong to its name, so its projects share them."""
        codes, distinct = pd.factorize(keys)
        at, scales = self.levels[name].get_indexer(distinct), self.scales[name].reshape(-1, 1)
        draws, new = self.effects[name][:, at], pd.Series(distinct[at < 0], dtype="str")
        draws[:, at < 0] = scales * special.ndtri(quantile_levels(new, len(scales), seed_for(self.seed, name)))
        return draws[:, codes]

    def _began(self, context: pd.DataFrame) -> NDArray:
        """When each phase began, in years after its row was described."""
        return -ages_of(context).to_numpy() if self.durations else np.zeros(len(context))

    def _offset(self, phase: NDArray, context: pd.DataFrame) -> NDArray:
        """What age alone says."""
        offset, ages = np.zeros(len(phase)), ages_of(context).to_numpy()
        for name, curves in self.durations.items():
            here = phase == PHASES.index(name)
            offset[here] = special.ndtri(curves.chance(ages[here]))
        return offset


def _time_terms(phase: NDArray, began: NDArray) -> dict[str, Linear]:
    """Each phase's level, and random walks over the time at which a phase began: one for all, and one for each."""
    own, step = np.eye(len(PHASES))[phase], KNOTS[1] - KNOTS[0]
    walk = (((began[:, None] - KNOTS) / step).clip(0, 1) - (KNOTS < 0)) * np.sqrt(step)
    walks = np.hstack([walk, *(walk * column[:, None] for column in own.T)])
    return {"phase": Linear(own, 1.0, learned=False), "drift": Linear(walks, DRIFT_SCALE)}


def _once(lessons: Lessons, seed: int) -> pd.Series:
    """At most one cut-off for each project and phase, so that no outcome counts twice.

    At each cut-off in turn a coin decides. To choose among a project's cut-offs afterwards would favour the projects
    that had few, which are those with the quicker outcome.
    """
    names, cutoff = lessons.rows["project_id"] + lessons.rows["phase"], lessons.seen["cutoff"]
    if not names.duplicated().any():
        return pd.Series(True, names.index)
    heads = names[uniform(names + cutoff.astype("str"), seed) < CHANCE_OF_USE]
    return pd.Series(names.index.isin(heads.drop_duplicates().index), names.index)


def _keys(rows: pd.DataFrame, name: str) -> pd.Series:
    return (group_keys(rows, name) if name in rows else rows["project_id"]).astype("str").str.lower()
