"""Generated industries with known truth, each unlike the forecaster's model and unlike the built-in simulator.

The model is a probit with normal intercepts and a random walk, in which a phase's length depends on its outcome alone.

- `lingering`: logistic, with heavy-tailed group effects and an interaction. Lengths are log-normal. Failures linger.
- `fail_fast`: a project must clear two hurdles, and mechanisms are sound or not. Failures are quicker than successes,
  each area has its own pace, and chances go through a cycle.
- `shocked`: chances are a sum on the probability scale, with a shock for each year's entrants. Lengths bunch around two
  review dates, and entry grows fast.
- `noise`: nothing tells one project from another.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special, stats

from analysis.data.schema import PHASES
from analysis.data.table import ProjectTable, Source

YEARS, START = 14, pd.Timestamp("2008-01-01")
RATES = {"I": 0.6, "II": 0.36, "III": 0.58}
LENGTHS = {"I": 1.6, "II": 2.4, "III": 2.6}


@dataclass(frozen=True)
class Industry:
    """`truth` has a row for each on-going project: `p_true` in its phase, given how long that has run; `p_approval`
    for all its phases; and whether it will be `approved`. `entering` is each phase's mean chance among all entrants."""

    table: ProjectTable
    truth: pd.DataFrame
    entering: dict[str, float]


def generate(kind, seed, n=3000, years=YEARS, spread=0):
    """A history of so many `years`. With a `spread`, each phase's log-odds are that far off the usual, at random."""
    rng = np.random.default_rng([seed, list(KINDS).index(kind)])
    projects = _projects(rng, n)
    chance, lengths, growth = KINDS[kind](rng, projects)
    start, alive, rows = years * rng.random(n) ** (1 / growth), np.ones(n, bool), []
    offsets = np.random.default_rng(seed).normal(0, spread, len(PHASES))
    rates = dict(zip(PHASES, special.expit(special.logit([*RATES.values()]) + offsets), strict=True))
    for phase in PHASES:
        p, (if_passed, if_failed) = chance(rates[phase], phase, start), lengths(LENGTHS[phase])
        passed, luck = rng.random(n) < p, rng.random(n)
        end = start + np.where(passed, if_passed.ppf(luck), if_failed.ppf(luck))
        slow = if_passed.sf(years - start) * p, if_failed.sf(years - start) * (1 - p)
        now = np.where(end > years, slow[0] / (slow[0] + slow[1] + 1e-300), 1)
        rows.append(projects.assign(phase=phase, start=start, end=end, passed=passed, p=p, p_true=now, entered=alive))
        start, alive = end, alive & passed
    rows = pd.concat(rows, ignore_index=True)
    rows["p_approval"] = rows.groupby("project_id")["p_true"].transform("prod")
    rows["approved"] = rows.groupby("project_id")["passed"].transform("all")
    rows = rows.query("entered and start <= @years")
    truth = rows.query("end > @years")[["project_id", "phase", "mechanism", "p_true", "p_approval", "approved"]]
    table = rows[[*projects.columns, "phase"]].assign(
        status=np.select([rows["end"] > years, rows["passed"]], ["ongoing", "succeeded"], "failed"),
        phase_start=_date(rows["start"]),
        outcome_date=_date(rows["end"].where(rows["end"] <= years)),
    )
    table = ProjectTable(table, Source(kind, simulated=True), known_at=_date(pd.Series([years])).item())
    return Industry(table, truth, rows.groupby("phase")["p"].mean().to_dict())


def _projects(rng, n):
    def some(count, size):  # a few are common, and many are rare
        return (count * rng.random(size) ** 1.6).astype(int)

    molecule, indication = rng.integers(n // 2, size=n), some(60, n)
    names = {
        "project_id": np.arange(n),
        "molecule": molecule,
        "mechanism": some(n // 25, n // 2)[molecule],
        "company": some(n // 20, n // 2)[molecule],
        "indication": indication,
        "therapeutic_area": indication % 6,
    }
    projects = pd.DataFrame(names).apply(lambda codes: codes.name[0].upper() + codes.astype("str"))
    features = {"potency": rng.normal(size=n), "size": rng.lognormal(size=n), "idle": rng.normal(size=n)}
    return projects.assign(**features, biomarker=pd.array(rng.random(n) < 0.3, "boolean"))


def _each(groups, draw):
    codes, levels = pd.factorize(groups)
    return draw(len(levels))[codes]


def _lingering(rng, p):
    scales = {"molecule": 0.4, "mechanism": 0.45, "company": 0.25, "indication": 0.2}
    hidden = sum(scale * _each(p[name], lambda k: rng.standard_t(4, k)) for name, scale in scales.items())
    score = hidden + 0.3 * p["potency"] + p["biomarker"].to_numpy(float) * (0.2 + 0.6 * (p["size"] > 1)) - 0.15
    return (
        lambda rate, phase, start: special.expit(special.logit(rate) + score + 0.02 * (start - YEARS / 2)),
        lambda years: (stats.lognorm(0.6, scale=years), stats.lognorm(0.75, scale=1.5 * years)),
        1.2,
    )


def _fail_fast(rng, p):
    sound = _each(p["mechanism"], lambda k: rng.random(k) < 0.6)
    works = special.expit(0.2 + 1.3 * sound + 0.5 * np.tanh(p["potency"]) + 0.5 * p["biomarker"].to_numpy(float))
    safe = _each(p["molecule"], lambda k: rng.beta(6, 2, k)) * _each(p["company"], lambda k: rng.uniform(0.8, 1, k))
    pace, turn = _each(p["therapeutic_area"], lambda k: rng.uniform(0.75, 1.3, k)), rng.uniform(0, 2 * np.pi)
    return (
        lambda rate, phase, start: (
            (works * safe) ** (np.log(rate) / np.log(0.5) * np.exp(0.1 * np.sin(start / 2 + turn)))
        ),
        lambda years: (stats.gamma(5, scale=pace * years / 4), stats.gamma(1.5, scale=pace * years / 1.8)),
        1.0,
    )


class _TwoReviews:
    """Lengths that bunch around an early review, with the chance `early`, and a late one."""

    def __init__(self, years, early):
        self.grid = np.linspace(0, 5 * years, 500)
        first, second = stats.fisk(6, scale=0.6 * years), stats.fisk(6, scale=1.6 * years)
        self.share = early * first.cdf(self.grid) + (1 - early) * second.cdf(self.grid)
        self.share /= self.share[-1]

    def ppf(self, level):
        return np.interp(level, self.share, self.grid)

    def sf(self, years):
        return 1 - np.interp(years, self.grid, self.share)


def _shocked(rng, p):
    spans = {"molecule": 0.15, "mechanism": 0.2, "company": 0.08, "therapeutic_area": 0.08}
    hidden = sum(span * _each(p[name], lambda k: rng.uniform(-1, 1, k)) for name, span in spans.items())
    score = hidden + 0.1 * (p["potency"].abs() < 0.7) - 0.05 + 0.04 * np.log(p["size"])
    shocks = {phase: rng.normal(0, 0.03, 4 * YEARS) for phase in PHASES}
    return (
        lambda rate, phase, start: np.clip(rate + score + shocks[phase][start.astype(int)], 0.03, 0.97),
        lambda years: (_TwoReviews(years, 0.6), _TwoReviews(years, 0.4)),
        1.6,
    )


def _noise(rng, p):
    return lambda rate, phase, start: np.full(len(p), rate), lambda years: [stats.lognorm(0.6, scale=years)] * 2, 1.2


def _date(years):
    return (START + pd.to_timedelta(years * 365.25, unit="D")).dt.floor("D")


KINDS = {"lingering": _lingering, "fail_fast": _fail_fast, "shocked": _shocked, "noise": _noise}
