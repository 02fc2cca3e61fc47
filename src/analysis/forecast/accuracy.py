"""How far a forecast has been tested, and what it scored."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.auc import auc, delong
from analysis.contents import Contents
from analysis.data import cohorts
from analysis.errors import UnsupportedError
from analysis.forecast.scorer import LITERATURE, PLAIN, Scorer
from analysis.models.weights import MODEL, RANKER
from analysis.validation.forward import OURS, ForwardTest, forward_test
from analysis.validation.leakage import paper_method_accuracy

FORWARD, GROUPED, RANDOM = "forward in time", "grouped validation", "random split, 5NN"
MEASURES = [
    "n",
    "auc",
    "auc_low",
    "auc_high",
    "bacc",
    "brier",
    "skill",
    "skill_low",
    "skill_high",
    "mean_forecast",
    "realised",
]


class Accuracy(Contents):
    """The tests behind the forecasts of `scorer`. Each runs when it is first needed."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.experiment = scorer, scorer.experiment

    @cached_property
    def forward(self) -> ForwardTest:
        """The forward test."""
        return forward_test(self.experiment)

    def table(self, phases: Sequence[str]) -> pd.DataFrame:
        """Each `method` under each `test` that the table allows. `quoted` marks the one that goes with the forecast."""
        found = pd.concat([self._forward_scores, self._grouped_scores, self._paper_scores]).reindex(
            columns=["phase", "method", "test", *MEASURES]
        )
        found = found[found["phase"].isin(phases)].sort_values("phase", kind="stable", ignore_index=True)
        quoted = self.quoted(phases).dropna(subset="auc")[["phase", "method", "test"]]
        return found.assign(
            quoted=pd.MultiIndex.from_frame(found[quoted.columns]).isin(pd.MultiIndex.from_frame(quoted))
        )

    def quoted(self, phases: Sequence[str]) -> pd.DataFrame:
        """One row a phase: the `method` that forecasts it, with its strictest `test` and the `auc` there, if any."""
        found = []
        for phase in phases:
            method = self.scorer.bases[phase]
            scores = self._forward_scores.query("phase == @phase and method == @method")
            if scores.empty:
                scores = self._grouped_scores.query("phase == @phase and method == @method")
            found.append({"phase": phase, "method": method} | next(iter(scores.to_dict("records")), {"test": "none"}))
        return pd.DataFrame(found).reindex(columns=["phase", "method", "test", *MEASURES])

    def statements(self, phases: Sequence[str]) -> list[str]:
        """What `quoted` holds, in one sentence for each phase."""
        rows = self.quoted(phases).itertuples()
        return [f"Phase {row.phase}: {_statement(row, self.scorer.is_ranked(row.phase))}" for row in rows]

    @property
    def is_conditional(self) -> bool:
        """Whether a probability is one of success given a decision, as it is where no dates correct for censoring."""
        return self.scorer.conditional_on is not None

    def unconditional(self, rates: pd.DataFrame) -> pd.DataFrame:
        """The `least` and `most` that each phase's `rate` can come to, if its undecided projects all fail or all pass.

        `decided` is the share of the forward test's cohort that had an outcome by the end.
        """
        cohort = self.forward.predictions
        decided = cohorts.passed(cohort["fate"], self.experiment.settings.unphased_stops).notna()
        decided = decided.groupby(cohort["phase"]).mean()
        found = rates[["phase", "rate"]].join(decided.rename("decided"), on="phase", how="inner")
        if found.empty:
            raise UnsupportedError("No past cohort shows how many projects of these phases get decided.")
        least = found["rate"] * found["decided"]
        return found.assign(least=least, most=least + 1 - found["decided"])

    @cached_property
    def _forward_scores(self) -> pd.DataFrame:
        try:
            return self.forward.scores.dropna(subset="auc").assign(test=FORWARD)
        except UnsupportedError:
            return pd.DataFrame(columns=["phase", "method", "test"])

    @cached_property
    def _grouped_scores(self) -> pd.DataFrame:
        model = self.scorer.forecaster
        if model is None or model.held_out is None:
            return pd.DataFrame(columns=["phase", "method", "test"])
        scores = [
            (phase, len(rows), auc(rows["passed"], rows[OURS]), *delong(rows["passed"], rows[OURS]))
            for phase, rows in model.held_out.assign(**{OURS: lambda held: held[MODEL] + held[RANKER]}).groupby("phase")
        ]
        found = pd.DataFrame(scores, columns=["phase", "n", "auc", "auc_low", "auc_high"])
        return found.assign(method=OURS, test=GROUPED)

    @cached_property
    def _paper_scores(self) -> pd.DataFrame:
        try:
            scores = paper_method_accuracy(self.experiment)
        except UnsupportedError:
            return pd.DataFrame(columns=["phase", "method", "test"])
        return scores.assign(method="paper", test=scores["validation"].map({"grouped": GROUPED, "random": RANDOM}))


def _statement(row: pd.Series, is_ranked: bool) -> str:
    if row.method in (PLAIN, LITERATURE):
        source = "one plain rate" if row.method == PLAIN else "the literature's rate"
        return f"the table cannot support a model, so all get {source}, which cannot rank them."
    if not is_ranked:
        return "earlier tests showed no skill, so all get the base rate, which cannot rank them."
    if row.test == FORWARD:
        return (
            f"AUC {row.auc:.2f} ({row.auc_low:.2f} to {row.auc_high:.2f}) in the forward test, and skill "
            f"{row.skill:+.1%} ({row.skill_low:+.1%} to {row.skill_high:+.1%}) over the base rate. It forecast "
            f"{row.mean_forecast:.0%}, and {row.realised:.0%} passed."
        )
    if np.isnan(row.auc):
        return "not tested forward, and its accuracy is unknown."
    return f"AUC {row.auc:.2f} in grouped validation. Not tested forward, where accuracy is usually lower."
