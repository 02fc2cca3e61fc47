"""The leakage ladder: take away one kind of hindsight after another, and see what accuracy is left."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import pandas as pd

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.screening import suspects
from analysis.data.table import ProjectTable
from analysis.data.visibility import for_comparison, late_features
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.models.learners import HIST
from analysis.validation.comparison import Comparison
from analysis.validation.forward import forward_test
from analysis.validation.results import Results
from analysis.validation.selection import Choice
from analysis.validation.splits import Protocol
from analysis.validation.workbench import NEIGHBOURS, OWN, Recipe

GIVEAWAYS = "give-aways kept"
WHOLE_TABLE = "whole-table rates"
PAPER = "paper's protocol"
NO_LATE = "late features removed"
NEUTRAL = "missingness neutralised"
GROUPED = "whole molecules held out"
FORWARD = "forward in time"
STEPS = (GIVEAWAYS, WHOLE_TABLE, PAPER, NO_LATE, NEUTRAL, GROUPED, FORWARD)

NEEDS = {
    NO_LATE: "No feature says when it arose. This step needs an `x_date` beside a column `x`, or `phase2_x` columns.",
    NEUTRAL: "No column has a blank, so there is nothing to neutralise.",
    GROUPED: "This step needs a `molecule` or a `mechanism` column.",
}


class Ladder(Contents):
    """BART and HIST under ever stricter protocols. From the paper's protocol down, each step keeps those above it."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.experiment = comparison.experiment

    @cached_property
    def steps(self) -> pd.DataFrame:
        """`auc` with 95% bounds for each phase, step and model. A step that cannot be taken has a `note` instead."""
        protocols = dict(self._protocols())
        splits = {s: self.comparison.splits(self.experiment.settings.side_repeats, p) for s, p in protocols.items()}
        learners = [self.comparison.bart, HIST]
        # One call fits all steps side by side; the calls below then only read them back.
        self.comparison.validate(learners, [split for some in splits.values() for split in some], "Walking the ladder")
        frames = [
            _aucs(self.comparison.validate(learners, some, "Walking the ladder")).assign(step=step)
            for step, some in splits.items()
        ]
        frames += [self._not_taken(step, note) for step, note in NEEDS.items() if step not in protocols]
        steps = pd.concat([*frames, self._forward()]).reindex(
            columns=["phase", "step", "model", "auc", "low", "high", "note"]
        )
        steps = steps.assign(note=steps["note"].fillna("").astype("str"), order=steps["step"].map(STEPS.index))
        return steps.sort_values(["phase", "order", "model"], ignore_index=True).drop(columns="order")

    def missingness_alone(self) -> pd.DataFrame:
        """BART's AUC when it is told only which values are blank."""
        phases = [phase for phase in self.comparison.phases if phase in self._phases_with_blanks]
        if not phases:
            raise UnsupportedError("No decided project has a blank, so missingness can tell nothing.")
        protocol = replace(self.comparison.protocol, blanks="alone")
        splits = self.comparison.splits(self.experiment.settings.side_repeats, protocol)
        plan = {split: [Choice(Recipe(self.comparison.bart, OWN))] for split in splits if split.phase in phases}
        return _aucs(Results.fit(self.experiment, plan, "Predicting from blanks alone"))

    @cached_property
    def _phases_with_blanks(self) -> set[str]:
        table = self.experiment.table
        rows = table.rows.loc[schema.is_decided(table.rows), for_comparison(table, drop=table.withheld)]
        blanks = rows[schema.category_columns(rows) + schema.feature_columns(rows)].isna()
        shares = blanks.groupby([rows["phase"], rows["status"]]).mean()
        return set(shares.index[((shares > 0) & (shares < 1)).any(axis="columns")].get_level_values("phase"))

    def _protocols(self) -> Iterator[tuple[str, Protocol]]:
        table, protocol = self.experiment.table, self.comparison.protocol
        if kept := tuple(suspects(table)):
            yield GIVEAWAYS, replace(protocol, keep=kept, whole_table_rates=True)
        yield WHOLE_TABLE, replace(protocol, whole_table_rates=True)
        yield PAPER, protocol
        if late_features(table):
            yield NO_LATE, (protocol := replace(protocol, late_features=False))
        if self._phases_with_blanks:
            yield NEUTRAL, (protocol := replace(protocol, blanks="neutralised"))
        if table.grouping:
            yield GROUPED, replace(protocol, group_by=table.grouping)

    def _forward(self) -> pd.DataFrame:
        """The forward test's `paper` method is the same BART, trained on decided projects."""
        try:
            scores = forward_test(self.experiment).scores
        except UnsupportedError as error:
            return self._not_taken(FORWARD, str(error))
        scores = scores.assign(step=FORWARD, model=scores["method"].map({"paper": "BART", "HIST": "HIST"}))
        return scores.dropna(subset="model").rename(columns={"auc_low": "low", "auc_high": "high"})

    def _not_taken(self, step: str, note: str) -> pd.DataFrame:
        rows = [(phase, model) for phase in self.comparison.phases for model in ("BART", "HIST")]
        return pd.DataFrame(rows, columns=["phase", "model"]).assign(step=step, note=note)


def paper_method_accuracy(experiment: Experiment) -> pd.DataFrame:
    """How BART does after 5NN imputation, as the paper's forecast uses it: `phase`, `validation`, `auc`, `bacc`.

    `random` is the paper's own validation. `grouped` is nearer to what a forecast faces: no late features, no
    telling blanks, and whole molecules held out where the table has them.
    """
    comparison = Comparison(experiment)
    protocols = {"random": comparison.protocol, "grouped": _like_a_forecast(comparison.protocol, experiment.table)}
    frames = []
    for name, protocol in protocols.items():
        splits = comparison.splits(experiment.settings.side_repeats, protocol)
        plan = {split: [Choice(Recipe(comparison.bart, NEIGHBOURS))] for split in splits}
        scores = Results.fit(experiment, plan, "Validating the paper's forecast").scores
        frames.append(scores.groupby("phase")[["auc", "bacc"]].mean(skipna=False).assign(validation=name))
    return pd.concat(frames).reset_index()[["phase", "validation", "auc", "bacc"]]


def _like_a_forecast(protocol: Protocol, table: ProjectTable) -> Protocol:
    return replace(protocol, late_features=False, blanks="neutralised", group_by=table.grouping or protocol.group_by)


def _aucs(results: Results) -> pd.DataFrame:
    """The mean AUC between the means of DeLong's bounds, which a few repeats estimate well."""
    means = results.scores.groupby(["phase", "model"])[["auc", "auc_low", "auc_high"]].mean(skipna=False)
    failures = results.scores.groupby(["phase", "model"])["error"].max()
    return means.rename(columns={"auc_low": "low", "auc_high": "high"}).assign(note=failures).reset_index()
