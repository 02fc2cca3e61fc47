"""Does the result hold over time, on recent data, by area, and without the choices made along the way?"""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

import pandas as pd

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.history import as_of
from analysis.data.periods import decided_in, period_label, periods, recent_period
from analysis.data.support import too_few
from analysis.errors import UnsupportedError
from analysis.features.membership import membership
from analysis.models.learners import ENSEMBLE
from analysis.validation import published
from analysis.validation.comparison import Comparison
from analysis.validation.metrics import auc, balanced_accuracy
from analysis.validation.results import Results, cutoff_of
from analysis.validation.selection import Selection
from analysis.validation.splits import Split, in_scope, largest_indications

# The paper reports an area only where it has more validation projects than this.
AREA_MINIMUM = {"I": 40, "II": 40, "III": 30}
MIN_OF_EACH_IN_A_PERIOD = 5

type Scope = Literal["recent", "without_largest"]


class Robustness(Contents):
    """The paper's three checks and two more. Each keeps the preprocessing and tuning of the main comparison.

    Attributes:
        learners: The single learners. As in the paper, the ensemble sits out.
    """

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.table = comparison.experiment.table
        self.settings = comparison.experiment.settings
        self.learners = [learner for learner in comparison.learners if learner != ENSEMBLE]

    def overview(self) -> pd.DataFrame:
        """The best single `model`'s `auc` on random splits, and under each `check` with its `leader`'s `lead`."""
        main = (
            self._main()
            .query("metric == 'auc' and model != @ENSEMBLE.name")
            .pivot(index="model", columns="phase", values="all")
        )
        if main.dropna().empty:
            raise UnsupportedError("No learner could be fitted on every split.")
        best = main.dropna().mean(axis="columns").idxmax()
        checks = {
            "On random splits": lambda: main.stack().rename("auc").reset_index(),
            "Validated period by period": self.over_time,
            "On recent outcomes": lambda: _aucs(self.recent()),
            "Within single areas": self.by_area,
            "Without the largest indications": lambda: _aucs(self.without_largest()),
        }
        found = []
        for check, run in checks.items():
            with suppress(UnsupportedError):  # the check's own section says why
                aucs = run().pivot_table("auc", "model", "phase").reindex(main.index)
                means = aucs.mean(axis="columns", skipna=False)
                if means.notna()[best]:
                    change = means[best] - main.loc[best, aucs.columns].mean()
                    found.append((check, best, means[best], change, means.idxmax(), means.max() - means[best]))
        return pd.DataFrame(found, columns=["check", "model", "auc", "change", "leader", "lead"])

    def over_time(self) -> pd.DataFrame:
        """Train on all that was decided before a period, validate on that period; `random_*` is the main result."""
        return self.by_period(self.comparison.validate(self.learners, self.period_splits(), "Validating by period"))

    def period_splits(self) -> list[Split]:
        """A split for each phase and period with enough successes and failures both before it and in it."""
        splits = []
        for period in periods(self.table):
            before, during = as_of(self.table, period[0]), decided_in(self.table, period)
            for phase in self.comparison.phases:
                outcomes = schema.outcomes(during[during["phase"] == phase])
                rarer = min(outcomes.sum(), (1 - outcomes).sum())
                if not too_few(before.decided(phase)) and rarer >= MIN_OF_EACH_IN_A_PERIOD:
                    splits.append(Split(self.comparison.protocol, phase, period=period))
        if not splits:
            raise UnsupportedError("No period has enough successes and failures both before it and in it.")
        return splits

    def by_period(self, results: Results) -> pd.DataFrame:
        """The scores on such splits, beside those on random splits and the paper's."""
        scores = results.scores
        random = self._main().pivot(index=["phase", "model"], columns="metric", values="all").add_prefix("random_")
        scores = scores[["phase", "period", "model", "n", "auc", "auc_low", "auc_high", "bacc", "error"]]
        paper = scores["phase"].map(published.TIME_SERIES_AUC).where(scores["model"] == "BART")
        return scores.join(random, on=["phase", "model"]).assign(published_auc=paper)

    def recent(self) -> pd.DataFrame:
        """Random splits of the latest outcomes alone, beside the result on `all`."""
        results = self._within("recent", self.settings.repeats, "Validating on recent data")
        return results.assign(period=period_label(recent_period(self.table)))

    def without_largest(self) -> pd.DataFrame:
        """Random splits without the largest indications, beside the result on `all`."""
        return self._within("without_largest", self.settings.side_repeats, "Validating without the largest indications")

    def largest_indications(self) -> list[str]:
        """The indications that `without_largest` leaves out."""
        return largest_indications(self.table)

    def by_area(self) -> pd.DataFrame:
        """The main comparison's mean AUC and BACC within each area that has enough validation projects."""
        if "therapeutic_area" not in self.table.rows:
            raise UnsupportedError("This needs a `therapeutic_area` column.")
        members, areas = membership(self.table.rows["therapeutic_area"])
        records = []
        for split, choice, unit in self.comparison.models.units:
            held = members[unit.rows].tocsc()
            for area, start, end in zip(areas, held.indptr[:-1], held.indptr[1:], strict=True):
                passed, p = unit.passed[held.indices[start:end]], unit.probability[held.indices[start:end]]
                scores = auc(passed, p), balanced_accuracy(passed, p > cutoff_of(choice, unit))
                records.append((split.phase, area, choice.recipe.learner.name, end - start, *scores, bool(unit.error)))
        scores = pd.DataFrame(records, columns=["phase", "area", "model", "n", "auc", "bacc", "failed"])
        means = scores.groupby(["phase", "area", "model"], sort=False, as_index=False).mean()
        means = means[(means["n"] > means["phase"].map(AREA_MINIMUM)) & (means["failed"] == 0)]
        if means.empty:
            raise UnsupportedError("No area has more than 40 validation projects in a phase, or 30 in phase III.")
        return means.drop(columns="failed").reset_index(drop=True)

    def optimism(self) -> pd.DataFrame:
        """Mean AUC with choices made `once`, and with them made afresh on each split's training rows (`nested`)."""
        experiment, learners = self.comparison.experiment, self.comparison.learners
        # The first split is the one that the choices were made on, so it is nested already.
        splits = [split for split in self.comparison.splits(self.settings.effort.nested_repeats + 1) if split.repeat]
        afresh = {
            split: list(chosen.values())
            for split, chosen in Selection(experiment, splits, learners).run().choices.items()
        }
        results = {
            "once": self.comparison.validate(learners, splits, "Validating the learners"),
            "nested": Results.fit(experiment, afresh, "Validating nested choices"),
        }
        means = pd.DataFrame(
            {
                name: r.scores.groupby(["phase", "model"], sort=False)["auc"].mean(skipna=False)
                for name, r in results.items()
            }
        )
        return means.assign(optimism=means["once"] - means["nested"], splits=splits[-1].repeat).reset_index()

    def splits_within(self, scope: Scope, repeats: int) -> list[Split]:
        """Random splits of a part of the table, in the phases where that part is large enough."""
        rows = in_scope(self.table, scope)
        reasons = {p: too_few(rows[(rows["phase"] == p) & schema.is_decided(rows)]) for p in self.comparison.phases}
        if all(reasons.values()):
            raise UnsupportedError(" ".join(f"In phase {phase}, {reason}." for phase, reason in reasons.items()))
        splits = self.comparison.splits(repeats, replace(self.comparison.protocol, scope=scope))
        return [split for split in splits if not reasons[split.phase]]

    def beside_all(self, results: Results) -> pd.DataFrame:
        """The mean AUC and BACC on such splits, beside the result on `all` rows."""
        return results.summary().merge(self._main())

    def _within(self, scope: Scope, repeats: int, title: str) -> pd.DataFrame:
        return self.beside_all(self.comparison.validate(self.learners, self.splits_within(scope, repeats), title))

    def _main(self) -> pd.DataFrame:
        main = self.comparison.models.summary().query("metric in ('auc', 'bacc')")
        return main[["phase", "model", "metric", "mean"]].rename(columns={"mean": "all"})


def _aucs(summary: pd.DataFrame) -> pd.DataFrame:
    return summary[summary["metric"] == "auc"].rename(columns={"mean": "auc"})
