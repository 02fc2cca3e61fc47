"""The forward test: freeze everything at a cut-off, forecast the projects on-going then, and see what happened."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import pandas as pd

from analysis.contents import Contents
from analysis.data import cohorts
from analysis.data.cohorts import FATES, LOST, UNDECIDED, UnphasedStops
from analysis.data.history import NEEDS_HISTORY, has_history
from analysis.data.schema import UNKNOWN
from analysis.data.visibility import known
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.features.cohort_design import without_telling_blanks
from analysis.features.draws import group_keys
from analysis.models.baselines import HistoricalRate
from analysis.models.forecasters import METHODS, fit_forecaster
from analysis.validation.clustered import MEASURES, resample, with_bounds
from analysis.validation.metrics import reliability

OURS, HIST = "phasebook", "HIST"
FORECASTS = (*METHODS, HIST)
ROWS_A_BIN, MAX_BINS = 50, 10
_BLOCK = 4096  # rows whose draws are held in memory at a time

type Resampled = dict[str, tuple[int, dict[str, pd.DataFrame]]]  # by phase: the decided count, and each measure


@dataclass(frozen=True, eq=False, repr=False)
class ForwardTest(Contents):
    """Forecasts made at `cutoff`, against what was known on `end`.

    Attributes:
        predictions: A row for each project on-going at the cut-off: its columns as they were then, its `fate`,
            `passed` (NaN unless decided), and each method's probability (NaN where it had too little to learn from).
        grouping: The column whose groups the intervals resample, if any.
        resampled: What the intervals are made from.
        notes: Why a method is missing from a phase.
    """

    cutoff: pd.Timestamp
    end: pd.Timestamp
    predictions: pd.DataFrame
    grouping: str | None
    resampled: Resampled
    notes: tuple[str, ...] = ()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """By `phase` and `method`: `n` decided; `auc`, `brier`, `mean_forecast` and `realised`, each with 95% bounds
        such as `auc_low`; and the cohort's shares `undecided` and `lost`."""
        shares = self.fates.set_index("phase")[["undecided_share", "lost_share"]]
        return _scores(self.resampled).join(shares.set_axis([UNDECIDED, LOST], axis="columns"), on="phase")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Phasebook's `auc` and `brier` minus those of the method it is set `against`, with paired 95% bounds."""
        frames = []
        for phase, (_, measures) in self.resampled.items():
            if OURS in measures["auc"]:
                gaps = {name: measures[name].rsub(measures[name][OURS], axis="index") for name in ("auc", "brier")}
                bounded = pd.concat([with_bounds(gap, name) for name, gap in gaps.items()], axis="columns")
                frames.append(bounded.drop(OURS).reset_index(names="against").assign(phase=phase))
        columns = ["phase", "against", *(name + end for name in ("auc", "brier") for end in ("", "_low", "_high"))]
        return pd.concat(frames, ignore_index=True)[columns] if frames else pd.DataFrame(columns=columns)

    @cached_property
    def fates(self) -> pd.DataFrame:
        """By `phase`: the `cohort`, a count for each fate, `undecided_share` and `lost_share`, and the success rate:
        `realised` among the decided, `worst` if all the others fail, and `best` if they all pass."""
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
            for phase, rows in self.predictions.dropna(subset="passed").groupby("phase")
            for method in _forecasts(rows)
        }
        return pd.concat(curves, names=["phase", "method"]).reset_index(["phase", "method"]).reset_index(drop=True)


def forward_test(experiment: Experiment) -> ForwardTest:
    """Test both forecasters and HIST on the latest cohort.

    Raises:
        UnsupportedError: The table has no history, or too little of it.
    """
    table, settings = experiment.table, experiment.settings
    if not has_history(table):
        raise UnsupportedError(NEEDS_HISTORY)
    end = cohorts.last_day(table)
    cutoff = (
        cohorts.last_day(table.snapshots[-1]) if table.snapshots else end - pd.DateOffset(years=settings.forward_years)
    )
    return experiment.cached(_test_from, cutoff, end, uses=("phases", "unphased_stops", "bart_engine", "seed"))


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


def _test_from(experiment: Experiment, cutoff: pd.Timestamp, end: pd.Timestamp) -> ForwardTest:
    table, settings = experiment.table, experiment.settings
    rows = cohorts.cohort(cohorts.view(table, cutoff), table)
    rows = rows[rows["phase"].isin(settings.phases)]
    rows = rows.assign(passed=cohorts.passed(rows["fate"], settings.unphased_stops))
    if rows["passed"].isna().all():
        raise cohorts.no_outcomes()
    forecasts, notes = _forecast(_frozen(experiment, cutoff), rows.index, (end - cutoff) / cohorts.YEAR)
    if forecasts.loc[rows["passed"].notna(), list(METHODS)].isna().all(axis=None):
        raise UnsupportedError(f"Too little was known on {cutoff:%Y-%m-%d} to forecast from. {' '.join(notes)}")
    predictions = rows.assign(**forecasts).reset_index(drop=True)
    resampled = _resample(predictions, table.grouping, settings.seed)
    return ForwardTest(cutoff, end, predictions, table.grouping, resampled, tuple(notes))


def _resample(predictions: pd.DataFrame, grouping: str | None, seed: int) -> Resampled:
    resampled = {}
    for phase, decided in predictions.dropna(subset="passed").groupby("phase"):
        if not (forecasts := _forecasts(decided)).empty:
            groups, phase_seed = group_keys(decided, grouping or "project_id"), seed_for(seed, "forward", phase)
            resampled[phase] = len(decided), resample(forecasts, decided["passed"], groups, phase_seed)
    return resampled


def _frozen(experiment: Experiment, cutoff: pd.Timestamp) -> Experiment:
    """The experiment as it could have been run at the cut-off."""
    table, settings = experiment.table, experiment.settings
    then = known(cohorts.view(table, cutoff))
    if cohorts.is_rolled_back(table, cutoff):
        then = without_telling_blanks(then, seed_for(settings.seed, "hot deck"))
    return replace(experiment, table=then)


def _forecast(frozen: Experiment, index: pd.Index, years: float) -> tuple[pd.DataFrame, list[str]]:
    """Each method's probabilities. Only projects decided within `years` get scored, so that is what is asked for."""
    rows = frozen.table.rows.loc[index]
    forecasts = pd.DataFrame(index=index, columns=FORECASTS, dtype=float)
    forecasts[HIST] = HistoricalRate().fit(frozen.table.rows).predict_proba(rows)[:, 1]
    notes = []
    for method in METHODS:
        try:
            forecaster = fit_forecaster(frozen, method)
        except UnsupportedError as error:
            notes.append(f"{method}: {error}")
            continue
        notes += [f"{method}: {why}" for phase, why in forecaster.skipped.items() if phase in frozen.settings.phases]
        for start in range(0, len(rows), _BLOCK):
            block = rows.iloc[start : start + _BLOCK]
            forecasts.loc[block.index, method] = forecaster.draws(block, within=years).mean(axis=0)
    return forecasts, notes


def _forecasts(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[list(FORECASTS)].dropna(axis="columns")


def _scores(resampled: Resampled) -> pd.DataFrame:
    frames = {}
    for phase, (n, measures) in resampled.items():
        frames[phase] = pd.concat([with_bounds(measures[name], name) for name in MEASURES], axis="columns")
        frames[phase].insert(0, "n", n)
    return pd.concat(frames, names=["phase", "method"]).reset_index()
