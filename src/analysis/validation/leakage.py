"""The leakage ladder: take away one kind of hindsight after another, and see what accuracy is left."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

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

NEEDS = {
    NO_LATE: "No feature says when it arose. This step needs an `x_date` beside a column `x`, or `phase2_x` columns.",
    NEUTRAL: "No column has a blank, so there is nothing to neutralise.",
    GROUPED: "This step needs a `molecule` or a `mechanism` column.",
}
_MEANINGS = {
    GIVEAWAYS: "A mistake, shown on purpose. Columns that state the outcome are let in, on top of the next mistake.",
    WHOLE_TABLE: "A mistake, shown on purpose. Success rates are computed over all projects, so each one's own outcome "
    "is in its features.",
    PAPER: "Rates come from training projects only, and the split is random.",
    NO_LATE: "A project is described as it was when its phase began: no later designation, and not that phase's own "
    "cost or result.",
    NEUTRAL: "Each blank gets a value drawn from other projects, so that blanks tell nothing.",
}


@dataclass(frozen=True)
class Step:
    """A step of the ladder, with its `protocol` or else with what it `needs`."""

    name: str
    meaning: str = ""
    protocol: Protocol | None = None
    needs: str = ""


class Ladder(Contents):
    """BART and HIST under ever stricter protocols. From the paper's protocol down, each step keeps those above it."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.experiment = comparison.experiment

    @cached_property
    def steps(self) -> pd.DataFrame:
        """`auc` with 95% bounds for each phase, step and model. A step that cannot be taken has a `note` instead."""
        plan = self.plan()
        return self.scores(plan, self.walk(plan))

    def plan(self) -> list[Step]:
        """The steps on random splits, from the most lenient down."""
        paper, mistakes = self.comparison.protocol, []
        leaky = replace(paper, whole_table_rates=True)
        if kept := tuple(suspects(self.experiment.table)):
            mistakes.append(Step(GIVEAWAYS, _MEANINGS[GIVEAWAYS], replace(leaky, keep=kept)))
        steps = [*mistakes, Step(WHOLE_TABLE, _MEANINGS[WHOLE_TABLE], leaky), Step(PAPER, _MEANINGS[PAPER], paper)]
        protocol = paper
        for name, meaning, change, needs in self._restrictions():
            protocol = protocol if needs else replace(protocol, **change)
            steps.append(Step(name, meaning, None if needs else protocol, needs))
        return steps

    def walk(self, plan: Sequence[Step]) -> dict[str, Results]:
        """BART and HIST at each step that can be taken. The paper's protocol has all splits of the main comparison."""
        settings, learners = self.experiment.settings, [self.comparison.bart, HIST]
        splits = {
            step.name: self.comparison.splits(
                settings.repeats if step.name == PAPER else settings.side_repeats, step.protocol
            )
            for step in plan
            if step.protocol
        }
        # One call fits all steps side by side; the calls below then only read them back.
        self.comparison.validate(learners, [split for some in splits.values() for split in some], "Walking the ladder")
        return {name: self.comparison.validate(learners, some) for name, some in splits.items()}

    def scores(self, plan: Sequence[Step], walked: Mapping[str, Results]) -> pd.DataFrame:
        """The table of `steps` for a plan and its walk, with the forward test as the last step."""
        frames = [
            _aucs(walked[step.name]).assign(step=step.name) if step.protocol else self._not_taken(step.name, step.needs)
            for step in plan
        ]
        columns = ["phase", "step", "model", "auc", "low", "high", "note", "splits"]
        steps = pd.concat([*frames, self._forward()]).reindex(columns=columns)
        steps = steps.assign(
            note=steps["note"].fillna("").astype("str"),
            splits=steps["splits"].astype("Int64"),
            mistake=steps["step"].isin([GIVEAWAYS, WHOLE_TABLE]),
        )
        return steps.sort_values("phase", kind="stable", ignore_index=True)

    def changes(self, walked: Mapping[str, Results]) -> pd.DataFrame:
        """BART's AUC at each `step` minus that at the one `above`, on the repeats that both have, with 95% bounds."""
        frames = [
            walked[step].change_from(walked[above]).assign(step=step, above=above) for above, step in pairwise(walked)
        ]
        return pd.concat(frames).query("model == 'BART'").reset_index(drop=True)

    def missingness_alone(self) -> pd.DataFrame:
        """BART's AUC when it is told only which values are blank."""
        phases = [phase for phase in self.comparison.phases if phase in self._phases_with_blanks()]
        if not phases:
            raise UnsupportedError("No decided project has a blank, so missingness can tell nothing.")
        protocol = replace(self.comparison.protocol, blanks="alone")
        splits = self.comparison.splits(self.experiment.settings.side_repeats, protocol)
        plan = {split: [Choice(Recipe(self.comparison.bart, OWN))] for split in splits if split.phase in phases}
        return _aucs(Results.fit(self.experiment, plan, "Predicting from blanks alone"))

    def _phases_with_blanks(self, dropped: Collection[str] = ()) -> set[str]:
        table = self.experiment.table
        rows = table.rows.loc[schema.is_decided(table.rows), for_comparison(table, drop=[*table.withheld, *dropped])]
        blanks = rows[schema.category_columns(rows) + schema.feature_columns(rows)].isna()
        shares = blanks.groupby([rows["phase"], rows["status"]]).mean()
        return set(shares.index[((shares > 0) & (shares < 1)).any(axis="columns")].get_level_values("phase"))

    def _restrictions(self) -> Iterator[tuple[str, str, dict[str, Any], str]]:
        """Each step below the paper's: its name, its meaning, what it changes, and what the table lacks for it."""
        table = self.experiment.table
        dropped: tuple[str, ...] = ()
        own_steps = {name: table.columns[name].step for name in late_features(table)}
        for step in filter(None, dict.fromkeys(own_steps.values())):
            names = [name for name, own in own_steps.items() if own == step]
            dropped = (*dropped, *names)
            yield step, f"Without: {'; '.join(map(table.label, names))}.", {"drop": dropped}, ""
        gone = "The steps above have removed every column that this one would change."
        lacks = "" if "" in own_steps.values() else gone if own_steps else NEEDS[NO_LATE]
        yield NO_LATE, _MEANINGS[NO_LATE], {"late_features": False}, lacks
        lacks = "" if self._phases_with_blanks(dropped) else gone if self._phases_with_blanks() else NEEDS[NEUTRAL]
        yield NEUTRAL, _MEANINGS[NEUTRAL], {"blanks": "neutralised"}, lacks
        group = table.label(table.grouping or "molecule").lower()
        meaning = f"All projects of one {group} are on the same side of the split."
        yield (
            f"whole {group}s held out",
            meaning,
            {"group_by": table.grouping},
            "" if table.grouping else NEEDS[GROUPED],
        )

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
    by_model = results.scores.groupby(["phase", "model"])
    means = (
        by_model[["auc", "auc_low", "auc_high"]]
        .mean(skipna=False)
        .rename(columns={"auc_low": "low", "auc_high": "high"})
    )
    return means.assign(note=by_model["error"].max(), splits=by_model.size()).reset_index()
