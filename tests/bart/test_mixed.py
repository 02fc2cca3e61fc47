import numpy as np
import pytest
from scipy import special, stats

from analysis.bart import mixed
from analysis.bart.mixed import Groups, Linear, Problem
from analysis.bart.schedule import Schedule


def draws_of(name, evidence, terms, groups, n_draws=600):
    n = len(evidence)
    problem = Problem(evidence, np.zeros(n), np.arange(n)[:, None] % 2.0, 1e-4, terms, groups)
    (chain,) = mixed.sample(problem, Schedule(np.random.SeedSequence(0).spawn(1), 100, n_draws, 1))
    return chain.effects[name], chain.scales[name]


def test_an_intercept_with_labels_in_doubt_has_the_exact_posterior():
    evidence = np.repeat([np.inf, -np.inf, np.log(0.3), np.log(2)], [12, 8, 15, 5])
    found = draws_of("level", evidence, {"level": Linear(np.ones((40, 1)), 1.0, learned=False)}, {}, 4000)[0]
    grid = np.linspace(-3, 3, 601)
    p = special.ndtr(grid)
    density = stats.norm.pdf(grid) * p**12 * (1 - p) ** 8 * (0.3 * p + 1 - p) ** 15 * (2 * p + 1 - p) ** 5
    mean = np.average(grid, weights=density)
    assert found.mean() == pytest.approx(mean, abs=0.03)
    assert found.std() == pytest.approx(np.sqrt(np.average((grid - mean) ** 2, weights=density)), rel=0.08)


def test_group_intercepts_and_their_scale_are_recovered_with_intervals_that_cover():
    rng = np.random.default_rng(0)
    codes, truth, x = np.arange(4000) % 400, rng.normal(0, 0.6, 400), rng.normal(size=(4000, 1))
    evidence = np.where(rng.random(4000) < special.ndtr(truth[codes] + 0.5 * x[:, 0]), np.inf, -np.inf)
    effects, scales = draws_of("group", evidence, {"slope": Linear(x, 0.3)}, {"group": Groups(codes, 0.3)})
    low, high = np.quantile(effects, [0.05, 0.95], axis=0)
    assert scales.mean() == pytest.approx(0.6, abs=0.07)
    assert ((low < truth) & (truth < high)).mean() == pytest.approx(0.9, abs=0.05)
