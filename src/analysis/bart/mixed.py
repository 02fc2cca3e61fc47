"""Probit BART beside linear terms and crossed random intercepts, for labels of which some are in doubt.

Given the latent values, each part is a Gaussian model of what the others leave, so one Gibbs sweep visits them in turn.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from analysis.bart import chain
from analysis.bart.posterior import Posterior
from analysis.bart.rules import find_rules, rows_sent_right
from analysis.bart.schedule import Schedule
from analysis.bart.step import Model

N_TREES = 30
# A scale's prior is log-normal around its median. It takes one of these equally likely multiples, so its draw is exact.
MULTIPLES = np.exp(0.6 * special.ndtri((np.arange(64) + 0.5) / 64))


class Linear(NamedTuple):
    """Linear terms whose coefficients are normal around 0, with one scale. Unless `learned`, it is `median`."""

    columns: np.ndarray  # [n_rows, n_terms]
    median: float
    learned: bool = True


class Groups(NamedTuple):
    """An intercept for each level, normal around 0 with a learned scale."""

    codes: np.ndarray  # [n_rows] from 0 up
    median: float


@dataclass(frozen=True)
class Problem:
    """What is to be learned.

    Attributes:
        evidence: What is seen of each row's label, as a log likelihood ratio: ±inf where the label itself is seen.
        offset: A known part of each row's score.
        features: What the trees split on, `[n_rows, n_features]`.
        tree_scale: The prior standard deviation of the sum of the trees.
    """

    evidence: np.ndarray
    offset: np.ndarray
    features: np.ndarray
    tree_scale: float
    terms: Mapping[str, Linear]
    groups: Mapping[str, Groups]


class Draws(NamedTuple):
    """One chain. `effects` and `scales` go by the names of the terms and groups."""

    trees: Posterior
    effects: dict[str, np.ndarray]  # each [n_draws, n_terms or n_levels]
    scales: dict[str, np.ndarray]  # each [n_draws]


def sample(problem: Problem, schedule: Schedule) -> list[Draws]:
    """Run a chain for each seed."""
    rules, variables = find_rules(problem.features)
    sent_right, leaf_variance = rows_sent_right(rules, problem.features), problem.tree_scale**2 / N_TREES
    design = np.hstack([terms.columns for terms in problem.terms.values()], dtype=np.float32)
    gram, chains = _gram(design), []
    for rng in map(np.random.default_rng, schedule.seeds):
        model = Model(
            np.where(problem.evidence > 0, 1, -1).astype(np.float32), sent_right, variables, N_TREES, leaf_variance, 0.0
        )
        gibbs, batches, kept = _Gibbs(problem, design, gram, model, rng), [], []
        for sweep in range(1 - schedule.n_burn, schedule.n_draws * schedule.thin + 1):
            trees = gibbs.sweep()
            if sweep > 0 and sweep % schedule.thin == 0:
                batches.append(trees)
                kept.append((dict(gibbs.effects), dict(gibbs.scales)))
        effects, scales = (
            {name: np.array([d[name] for d in part], np.float32) for name in part[0]}
            for part in zip(*kept, strict=True)
        )
        chains.append(Draws(Posterior.gather(rules, batches), effects, scales))
    return chains


def _gram(design: np.ndarray) -> np.ndarray:
    exact = design.astype(float)
    return exact.T @ exact


class _Gibbs:
    """A chain's state. The trees' `residual` is kept net of every other part, so their sampler needs no change."""

    def __init__(
        self, problem: Problem, design: np.ndarray, gram: np.ndarray, model: Model, rng: np.random.Generator
    ) -> None:
        self.problem, self.design, self.gram, self.model, self.rng = problem, design, gram, model, rng
        state = chain.start(model)
        self.advance = chain.advancer(model, state, rng)
        self.latent, self.residual = state.latent[: model.sign.size], state.residual[: model.sign.size]
        self.latent += problem.offset
        self.doubtful = np.flatnonzero(np.isfinite(problem.evidence))
        self.odds = np.exp(problem.evidence[self.doubtful])
        self.widths = [terms.columns.shape[1] for terms in problem.terms.values()]
        self.coefficients = np.zeros(sum(self.widths))
        self.sizes = {name: np.bincount(groups.codes) for name, groups in problem.groups.items()}
        self.kinds = {name: np.unique(n, return_inverse=True, return_counts=True) for name, n in self.sizes.items()}
        self.effects = {name: np.zeros(len(sizes)) for name, sizes in self.sizes.items()}
        self.scales = {name: terms.median for name, terms in problem.terms.items()}

    def sweep(self) -> chain.Batch:
        self._draw_labels()
        trees = self.advance(1, 1)
        self._draw_coefficients()
        for name, groups in self.problem.groups.items():
            self._draw_intercepts(name, groups)
        return trees

    def _draw_labels(self) -> None:
        prior = special.ndtr(self.latent[self.doubtful] - self.residual[self.doubtful])
        positive = self.rng.random(len(prior)) * (prior * self.odds + 1 - prior) < prior * self.odds
        self.model.sign[self.doubtful] = np.where(positive, 1, -1)

    def _draw_coefficients(self) -> None:
        prior = np.repeat([self.scales[name] ** -2 for name in self.problem.terms], self.widths)
        root = linalg.cholesky(self.gram + np.diag(prior), check_finite=False)
        pull = self.residual @ self.design + self.gram @ self.coefficients
        whitened = linalg.solve_triangular(root, pull, trans="T", check_finite=False)
        drawn = linalg.solve_triangular(root, whitened + self.rng.standard_normal(len(pull)), check_finite=False)
        self.residual -= self.design @ (drawn - self.coefficients).astype(np.float32)
        self.coefficients = drawn
        for (name, terms), values in zip(
            self.problem.terms.items(), np.split(drawn, np.cumsum(self.widths)[:-1]), strict=True
        ):
            self.effects[name] = values
            if terms.learned:
                scales = terms.median * MULTIPLES
                self.scales[name] = self._choose(
                    scales, -len(values) * np.log(scales) - values @ values / scales**2 / 2
                )

    def _draw_intercepts(self, name: str, groups: Groups) -> None:
        """The scale comes first, with the intercepts integrated out: given them, it would hardly move."""
        sizes, (distinct, kind, count) = self.sizes[name], self.kinds[name]
        totals = np.bincount(groups.codes, self.residual) + sizes * self.effects[name]
        scales = groups.median * MULTIPLES
        variances = 1 / (distinct + scales[:, None] ** -2)
        fit = variances @ np.bincount(kind, totals**2) + np.log(variances) @ count
        self.scales[name] = self._choose(scales, fit / 2 - len(sizes) * np.log(scales))
        variance = 1 / (sizes + self.scales[name] ** -2)
        drawn = variance * totals + np.sqrt(variance) * self.rng.standard_normal(len(sizes))
        self.residual -= (drawn - self.effects[name])[groups.codes]
        self.effects[name] = drawn

    def _choose(self, scales: np.ndarray, log_likelihood: np.ndarray) -> float:
        return float(scales[np.argmax(log_likelihood + self.rng.gumbel(size=len(scales)))])
