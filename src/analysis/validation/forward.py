"""The forward test: freeze everything at each cut-off, forecast the projects on-going then, and see what happened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, get_args

import numpy as np
import pandas as pd

from analysis.contents import Contents
from analysis.data import cohorts
from analysis.data.cohorts import FATES, LOST, UNDECIDED, UnphasedStops
from analysis.data.history import NEEDS_HISTORY, has_history
from analysis.data.schema import UNKNOWN
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.features.cohort_design import Cohort
from analysis.features.draws import group_keys
from analysis.models.backtests import AS_PUBLISHED, HIST, USES, Backtest, all_backtests, weights_at
from analysis.models.lessons import TINY, Lessons, ages_of
from analysis.models.training import history
from analysis.models.weights import BASE, PAPER, Weights, blend
from analysis.validation.clustered import resample, with_bounds
from analysis.validation.metrics import reliability

OURS = "phasebook"
FORECASTS = (OURS, PAPER, HIST, BASE)
ROWS_A_BIN, MAX_BINS = 50, 10
DECIDED = "A project is scored once it has passed or failed, against its forecast chance given a decision by then."
ADVANCED = (
    "The source cannot soon tell that a project has failed. So each one that is still listed is scored on whether it "
    "has advanced by the end, against its forecast chance of doing so by then."
)
ACTIVE_ONLY = "Only projects with a trial running on the cut-off day are scored: an idle one is easy to call."

type Resampled = dict[str, dict[str, pd.DataFrame]]  # by phase, each measure


@dataclass(frozen=True, eq=False, repr=False)
class ForwardTest(Contents):
    """Forecasts made at each cut-off, against what was known on `end`.

    Attributes:
        predictions: A row for each project on-going at each `cutoff`: its columns as they were then, its `fate`,
            `passed` (NaN unless it is scored), and each method's probability (NaN where it had too little to go on).
        weights: By `cutoff` and `phase`, the shares of the `model`, the `ranker` and the `paper` in the forecast.
        outcome: What `passed` means, in whole sentences.
        grouping: The column whose groups the intervals resample, if any.
    """

    end: pd.Timestamp
    predictions: pd.DataFrame
    weights: pd.DataFrame
    outcome: str
    grouping: str | None
    seed: int

    @property
    def cutoffs(self) -> tuple[pd.Timestamp, ...]:
        """Oldest first."""
        return tuple(self.predictions["cutoff"].unique())

    @property
    def cutoff(self) -> pd.Timestamp:
        """The latest of them."""
        return self.cutoffs[-1]

    @property
    def notes(self) -> tuple[str, ...]:
        """Which methods are missing from a phase."""
        lacking = self._scored[list(FORECASTS)].isna().groupby(self._scored["phase"]).any().stack()
        return tuple(f"{m}: Phase {p} had too few outcomes to learn from." for p, m in lacking.index[lacking])

    def where(self, condition: str) -> Self:
        """The test of the `predictions` that meet a `DataFrame.query`, such as `"cutoff >= '2017'"`."""
        return replace(self, predictions=self.predictions.query(condition))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """By `phase` and `method`, pooled over the `cutoffs`: `n` scored; `auc`, `brier`, `skill`, `mean_forecast` and
        `realised`, each with 95% bounds such as `auc_low`; and the cohorts' shares `undecided` and `lost`.

        The AUC compares projects of the same cut-off. Skill is 1 less the ratio of the Brier score to the base rate's.
        """
        frames = {
            phase: pd.concat([with_bounds(values, name) for name, values in measures.items()], axis="columns")
            for phase, measures in self._resampled.items()
        }
        scores = pd.concat(frames, names=["phase", "method"]).reset_index()
        sizes = self._scored.groupby("phase")["cutoff"].agg(n="size", cutoffs="nunique")
        shares = self.fates.set_index("phase")[["undecided_share", "lost_share"]].set_axis([UNDECIDED, LOST], axis=1)
        scores.insert(2, "n", scores["phase"].map(sizes["n"]))
        return scores.join(shares, on="phase").join(sizes["cutoffs"], on="phase")

    @cached_property
    def by_cutoff(self) -> pd.DataFrame:
        """The `scores` of each `cutoff` alone."""
        parts = {day: rows for day, rows in self.predictions.groupby("cutoff") if rows["passed"].notna().any()}
        found = {day: replace(self, predictions=rows).scores.drop(columns="cutoffs") for day, rows in parts.items()}
        return pd.concat(found, names=["cutoff"]).reset_index("cutoff").reset_index(drop=True)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Phasebook's `auc` and `brier` minus those of the method it is set `against`, with paired 95% bounds."""
        frames = []
        for phase, measures in self._resampled.items():
            gaps = {name: measures[name].rsub(measures[name][OURS], axis="index") for name in ("auc", "brier")}
            bounded = pd.concat([with_bounds(gap, name) for name, gap in gaps.items()], axis="columns")
            frames.append(bounded.drop(OURS).reset_index(names="against").assign(phase=phase))
        columns = ["phase", "against", *(name + end for name in ("auc", "brier") for end in ("", "_low", "_high"))]
        return pd.concat(frames, ignore_index=True)[columns]

    @cached_property
    def fates(self) -> pd.DataFrame:
        """By `phase`: the `cohort`, a count for each fate, `undecided_share` and `lost_share`, and the success rate:
        `realised` among the scored, `worst` if all the others fail, and `best` if they all pass."""
        rows = self.predictions
        counts = pd.crosstab(rows["phase"], rows["fate"]).reindex(columns=FATES, fill_value=0).rename_axis(columns=None)
        size, passed = counts.sum(axis="columns"), rows.groupby("phase")["passed"]
        counts.insert(0, "cohort", size)
        return counts.assign(
            undecided_share=counts[UNDECIDED] / size,
            lost_share=counts[LOST] / size,
            realised=passed.mean(),
            worst=passed.sum() / size,
            best=1 - (passed.count() - passed.sum()) / size,
        ).reset_index()

    @cached_property
    def reliability(self) -> pd.DataFrame:
        """By `phase` and `method`, in bins: `n`, mean `forecast`, and the share `realised` from `low` to `high`."""
        curves = {
            (phase, method): reliability(rows["passed"], rows[method], min(max(len(rows) // ROWS_A_BIN, 2), MAX_BINS))
            for phase, rows in self._scored.groupby("phase")
            for method in _forecasts(rows)
            if method != BASE
        }
        return pd.concat(curves, names=["phase", "method"]).reset_index(["phase", "method"]).reset_index(drop=True)

    @cached_property
    def _scored(self) -> pd.DataFrame:
        return self.predictions.dropna(subset="passed")

    @cached_property
    def _resampled(self) -> Resampled:
        resampled = {}
        for phase, rows in self._scored.groupby("phase"):
            groups, seed = group_keys(rows, self.grouping or "project_id"), seed_for(self.seed, "forward", phase)
            resampled[phase] = resample(_forecasts(rows), rows["passed"], groups, seed, rows["cutoff"])
            brier = resampled[phase]["brier"]
            resampled[phase]["skill"] = 1 - brier.div(brier[BASE], axis="index")
        return resampled


def forward_test(experiment: Experiment) -> ForwardTest:
    """Test the forecast, the paper's method, HIST and the base rate at every cut-off that allows it.

    Raises:
        UnsupportedError: The table has no history, or too little of it.
    """
    if not has_history(experiment.table):
        raise UnsupportedError(NEEDS_HISTORY)
    return experiment.cached(_forward_test, uses=("phases", "forward_years", *USES))


def unphased_treatments(experiment: Experiment) -> pd.DataFrame:
    """The forward test's scores under each value of `unphased_stops`, the chosen one first. Empty if it is moot."""
    tables, chosen = (*experiment.table.snapshots[1:], experiment.table), experiment.settings.unphased_stops
    if not (experiment.table.snapshots and any((table.rows["phase"] == UNKNOWN).any() for table in tables)):
        return pd.DataFrame()
    variants = {
        name: replace(experiment, settings=experiment.settings.model_copy(update={"unphased_stops": name}))
        for name in dict.fromkeys([chosen, *get_args(UnphasedStops)])
    }
    return pd.concat(forward_test(v).scores.assign(unphased_stops=name) for name, v in variants.items()).reset_index(
        drop=True
    )


def _forward_test(experiment: Experiment) -> ForwardTest:
    tests = all_backtests(experiment)
    table, settings, days = experiment.table, experiment.settings, history(experiment)
    latest = days[-1].day - pd.DateOffset(years=settings.forward_years)
    exported = {cohorts.last_day(snapshot) for snapshot in table.snapshots}
    ripe = [test for test in tests if (day := days[test.position].day) <= latest or day in exported]
    # Before there were cohorts to learn from, the forecast was of another kind than today's.
    ripe = [test for test in ripe if test.has_cohorts] or ripe[-1:]
    if not ripe:
        raise UnsupportedError(f"Too little was known by {max(exported, default=latest):%Y-%m-%d} to forecast from.")
    failures = all(days[at].tells_failures for at in (-1, *(test.position for test in ripe)))
    weights = {days[test.position].day: weights_at(test, days, tests, settings) for test in ripe}
    rows = pd.concat(
        _predictions(test, days, shares, settings.unphased_stops, failures)
        for test, shares in zip(ripe, weights.values(), strict=True)
    )
    only_active = not rows["active"].all()
    rows = rows[rows.pop("active") & rows["phase"].isin(settings.phases)]
    # All methods are scored on the same projects, so a phase's test starts once the paper's method has enough to go on.
    rows = rows[rows[PAPER].notna() | (rows.groupby("phase")[PAPER].transform("count") == 0)].reset_index(drop=True)
    if rows["passed"].isna().all():
        raise cohorts.no_outcomes()
    shares = pd.DataFrame((day, phase, *w[phase]) for day, w in weights.items() for phase in settings.phases)
    outcome = " ".join([DECIDED if failures else ADVANCED] + [ACTIVE_ONLY] * only_active)
    shares = shares.set_axis(["cutoff", "phase", *Weights._fields], axis="columns")
    test = ForwardTest(days[-1].day, rows, shares, outcome, table.grouping, settings.seed)
    _ = test.scores  # so that the resamples are cached with it
    return test


def _predictions(
    test: Backtest, days: Sequence[Cohort], weights: Mapping[str, Weights], stops: UnphasedStops, failures: bool
) -> pd.DataFrame:
    """The cohort with its outcomes, and with each forecast turned into one of what can be seen by the end.

    That turn is the same for all the projects of a phase, so the ranking that is tested is the one that was given.
    """
    then, now = days[test.position], days[-1]
    seen, found = Lessons.of_cohorts([then], now, {}, stops, failures).seen.set_axis(then.rows.index), []
    for phase, parts in test.forecasts.groupby(then.rows["phase"]):
        chances = parts.assign(**{OURS: blend(parts, weights[phase]), PAPER: parts[AS_PUBLISHED]})
        chances = chances[list(FORECASTS)]
        ages = ages_of(then.context.loc[parts.index][seen.loc[parts.index, "active"]])
        if phase in test.durations and len(ages):
            passes, fails = np.maximum(test.durations[phase].shown(ages, (now.day - then.day) / cohorts.YEAR), TINY)
            if failures:  # the other two learn from decided projects alone, so this is already what they forecast
                ours = chances[[OURS, BASE]]
                chances[[OURS, BASE]] = ours * passes / (ours * passes + (1 - ours) * fails)
            else:
                chances *= passes
        found.append(chances)
    forecasts = pd.concat(found).sort_index()
    return then.rows.loc[forecasts.index].assign(**seen[["cutoff", "fate", "passed", "active"]], **forecasts)


def _forecasts(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[list(FORECASTS)].dropna(axis="columns")
