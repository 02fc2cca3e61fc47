"""Forecasts made at earlier cut-offs. They set the weights of every later one, and the forward test scores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from analysis.data.cohorts import YEAR
from analysis.experiment import Experiment
from analysis.features.cohort_design import Cohort
from analysis.models.baselines import HistoricalRate
from analysis.models.durations import Durations
from analysis.models.forecaster import Forecaster
from analysis.models.lessons import Lessons
from analysis.models.paper import PaperForecaster, fit_paper
from analysis.models.pooled import FULL, QUICK
from analysis.models.training import Training, history, history_dates
from analysis.models.weights import MODEL, Weights, learn_weights
from analysis.settings import Settings

USES = ("unphased_stops", "bart_engine", "seed")  # the settings that a forecast depends on
AS_PUBLISHED, HIST = "as published", "HIST"
N_WEIGHING = 4  # the latest tests set the weights: each costs a fit, and older ones say less about today's model
MIN_FOLLOW_UP = 1.5  # years; a younger cohort has too few outcomes to be worth its fit
MIN_SCORED = 300  # fewer outcomes in earlier tests cannot show skill, so grouped validation has to


@dataclass(frozen=True, eq=False)
class Backtest:
    """What was forecast for the cohort at `position` in the table's history, from what was known then.

    Attributes:
        forecasts: For its rows: the parts of the forecast, the paper's method as published, and HIST.
        has_cohorts: Whether earlier cohorts were there to learn from.
    """

    position: int
    forecasts: pd.DataFrame
    durations: dict[str, Durations]
    has_cohorts: bool


def fit_forecaster(experiment: Experiment) -> Forecaster | None:
    """Today's forecaster with its weights, or None if the table is too thin for any model."""
    return experiment.cached(_fit_forecaster, uses=USES)


def all_backtests(experiment: Experiment) -> list[Backtest]:
    """One for each cut-off at which there was enough to learn from, oldest first."""
    dates = history_dates(experiment.table)
    latest = _weighing(dates)
    others = tuple(position for position in range(len(dates) - 1) if position not in latest)
    found = (test for part in (others, latest) for test in experiment.cached(_backtests, part, uses=USES))
    return sorted(found, key=lambda test: test.position)


def weights_at(
    test: Backtest, days: Sequence[Cohort], tests: Sequence[Backtest], settings: Settings
) -> dict[str, Weights]:
    """The weights of the forecast that was made at the cut-off of `test`, from what was known by then."""
    days = days[: test.position + 1]
    earlier = _borne_out(tests, days, test, settings)
    return _validate(Training(days, settings))[1] if earlier is None else learn_weights(earlier)


def _borne_out(
    tests: Sequence[Backtest], days: Sequence[Cohort], like: Backtest | Training, settings: Settings
) -> pd.DataFrame | None:
    """Earlier forecasts of the same kind, beside their outcomes as known on the last of `days`. None if too few."""
    latest = _weighing([then.day for then in days])
    tests = [test for test in tests if test.position in latest and test.has_cohorts == like.has_cohorts]
    if not tests:
        return None
    past = [days[test.position] for test in tests]
    failures = all(day.tells_failures for day in (*past, days[-1]))
    seen = Lessons.of_cohorts(past, days[-1], like.durations, settings.unphased_stops, failures).seen
    forecasts = [test.forecasts.reindex(then.rows.index) for test, then in zip(tests, past, strict=True)]
    found = _scorable(seen.join(pd.concat(forecasts, ignore_index=True)))
    return found if len(found) >= MIN_SCORED else None


def _weighing(dates: Sequence[pd.Timestamp]) -> tuple[int, ...]:
    """The positions of the cohorts whose tests set the weights on the last of `dates`."""
    return tuple(i for i, then in enumerate(dates) if (dates[-1] - then) / YEAR > MIN_FOLLOW_UP)[-N_WEIGHING:]


def _validate(training: Training) -> tuple[pd.DataFrame, dict[str, Weights]]:
    """Grouped validation and its weights. Inside one period it also rewards that period's news, so it counts half."""
    held_out, trust = _scorable(training.held_out()), 1.0 if training.lessons.span_time else 0.5
    return held_out, {
        phase: Weights(*(trust * w for w in all_three)) for phase, all_three in learn_weights(held_out).items()
    }


def _scorable(tests: pd.DataFrame) -> pd.DataFrame:
    return tests[tests["active"]].dropna(subset=["passed", MODEL])


def _fit_forecaster(experiment: Experiment) -> Forecaster | None:
    # The tests come first: they load the history too, which is many times the size of the table.
    tests = experiment.cached(_backtests, _weighing(history_dates(experiment.table)), uses=USES)
    days, settings = history(experiment), experiment.settings
    training = Training(days, settings, experiment.table)
    if not training.phases:
        return None
    earlier = _borne_out(tests, days, training, settings)
    del days
    forecaster = Forecaster(training, fit_paper(experiment), FULL)
    if earlier is None:
        forecaster.held_out, forecaster.weights = _validate(training)
    else:
        forecaster.weights = learn_weights(earlier)
    return forecaster


def _backtests(experiment: Experiment, positions: tuple[int, ...]) -> list[Backtest]:
    days = history(experiment)
    jobs = [partial(_backtest, days[: position + 1], experiment.settings) for position in positions[::-1]]
    found = (test for _, test in experiment.run(jobs, "Forecasting from earlier cut-offs") if test)
    return sorted(found, key=lambda test: test.position)


def _backtest(days: Sequence[Cohort], settings: Settings) -> Backtest | None:
    training, now = Training(days, settings), days[-1]
    rows = now.rows[now.rows["phase"].isin(training.phases)]
    if rows.empty:
        return None
    paper = PaperForecaster(now.table, QUICK, settings.bart_engine, settings.seed)
    others = {
        AS_PUBLISHED: paper.ongoing["chance"],
        HIST: HistoricalRate().fit(now.table.rows).predict_proba(rows)[:, 1],
    }
    forecasts = Forecaster(training, paper, QUICK).ongoing.loc[rows.index].assign(**others)
    return Backtest(len(days) - 1, forecasts, training.durations, training.has_cohorts)
