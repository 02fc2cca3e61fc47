"""The exhibits of the `leakage` chapter."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from markupsafe import Markup

from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import message


class LeakagePage(Page):
    """The ladder and the forward test."""

    def conclude(self, steps: pd.DataFrame) -> None:
        """How much of BART's accuracy survives."""
        self.answer("{foresight}", foresight=verdicts.foresight(steps))
        if layouts.reaches_forward(steps):
            self.notes([self.study.table.source.forward_caveat])

    def define_steps(self, plan: Iterable[Any]) -> None:
        """Each step's `name` and `meaning`, and what it `needs` if it cannot be taken."""
        entry = Markup("<dt>{}</dt>\n<dd>{}{}</dd>\n")
        entries = [
            entry.format(
                step.name[:1].upper() + step.name[1:],
                step.meaning,
                Markup(" <strong>Not taken.</strong> {}").format(message(step.needs)) if step.needs else "",
            )
            for step in plan
        ]
        self.say("{steps}", steps=Markup("<dl>{}</dl>").format(Markup().join(entries)))

    def plot_ladder(self, steps: pd.DataFrame) -> None:
        """The AUC at each step, drawn and as numbers."""
        forward, splits = layouts.reaches_forward(steps), steps["splits"].dropna()
        self.figure(
            "ladder",
            plots.ladder(steps),
            data=steps,
            forward=forward,
            caption="AUC at each step. The paper's protocol has the {most} splits of the other chapters, and each "
            "other step has {few}. The 95% bounds are DeLong's, averaged over those splits, and for the forward step "
            "a bootstrap over related projects.",
            alt="The AUC of BART and HIST in each phase, at each step of the ladder.",
            most=splits.max(),
            few=splits.min(),
        )
        taken = steps[steps.groupby("step")["auc"].transform("count") > 0]
        shown = taken.assign(step=layouts.step_names(taken)).sort_values("model", kind="stable")
        self.table(
            "leakage",
            layouts.by_phase(shown, {"model": "Model", "step": "Step"}, layouts.interval(shown, "auc", ".2f")),
            data=steps,
            forward=forward,
            caption="The same AUCs and intervals, as numbers.",
        )
        failed = steps[(steps["note"] != "") & steps["splits"].notna()].drop_duplicates("step")
        self.notes(f"Failed at {row.step}: {row.note}" for row in failed.itertuples())

    def show_changes(self, changes: pd.DataFrame) -> None:
        """The paired difference between each step and the one above."""
        shown = changes.assign(pair="From " + changes["above"] + " to " + changes["step"])
        self.table(
            "ladder_changes",
            layouts.by_phase(shown, {"pair": "BART's AUC"}, layouts.interval(shown, "mean", "+.3f")),
            data=changes,
            caption="The mean change on the first {n} splits, with Nadeau and Bengio's 95% interval. One that holds 0 "
            "is within noise. Holding out related projects changes the split itself, so that interval is wide.",
            n=changes["splits"].max(),
        )

    def show_blanks_alone(self, alone: pd.DataFrame) -> None:
        """What the pattern of blanks tells."""
        self.table(
            "blanks_alone",
            layouts.by_phase(alone, {"model": "Model"}, layouts.interval(alone, "auc", ".2f")),
            data=alone,
            caption="The AUC of a BART that is told nothing but which cells are blank. Above 0.5, blanks betray "
            "outcomes.",
        )

    def show_giveaways(self, excluded: pd.DataFrame) -> None:
        """The columns that are kept out."""
        if excluded.empty:
            self.say("No column of this table is kept out.")
            return
        shown = layouts.named(excluded, {"label": "Column", "reason": "Why it is kept out"})
        self.table("giveaways", shown, data=excluded, caption="The columns that no model sees.")

    def introduce_test(self, test: Any) -> None:
        """When the forward test was frozen, and what it counts."""
        days = "{first:%d %B %Y}" if len(test.cutoffs) == 1 else "{n} days from {first:%d %B %Y} to {last:%d %B %Y}"
        self.say(
            f"Knowledge is frozen on {days}" + ", and outcomes are known up to {end:%d %B %Y}. {outcome}",
            n=len(test.cutoffs),
            first=min(test.cutoffs),
            last=max(test.cutoffs),
            end=test.end,
            outcome=test.outcome,
        )
        self.notes([self.study.table.source.history_caveat, *test.notes])

    def show_forward(self, scores: pd.DataFrame, grouping: str | None) -> None:
        """Each method's scores."""
        self.table(
            "forward",
            _forward_scores(scores).set_index(["Phase", "Method"]),
            data=scores,
            formats=".0%",
            forward=True,
            caption="Forecasts against what happened. The AUC measures ranking. The Brier score also measures the "
            "level, and lower is better. Skill is the share of the base rate's Brier score that a method saves. The "
            "paper's BART and HIST take no account of time, which can cost them much Brier score. The "
            "95% intervals resample by {group}.",
            group=self.study.table.label(grouping).lower() if grouping else "project",
        )

    def show_differences(self, differences: pd.DataFrame) -> None:
        """The verdicts, over the paired differences that give them."""
        self.say("{verdicts}", verdicts=verdicts.forward(differences))
        if differences.empty:
            return
        shown = differences.assign(
            against=differences["against"].replace(layouts.METHODS),
            auc=layouts.interval(differences, "auc", "+.3f", "auc_"),
            brier=layouts.interval(differences, "brier", "+.4f", "brier_"),
        )
        headers = {"phase": "Phase", "against": "Phasebook's forecast minus", "auc": "AUC", "brier": "Brier score"}
        self.table(
            "forward_differences",
            layouts.named(shown, headers).set_index(["Phase", headers["against"]]),
            data=differences,
            forward=True,
            caption="Paired differences on the same resamples, which are sharper than two intervals side by side. A "
            "gap under {auc} in AUC, or {brier} in Brier score, is too small to matter.",
            auc=verdicts.NEGLIGIBLE_AUC,
            brier=verdicts.NEGLIGIBLE_BRIER,
        )

    def plot_calibration(self, bins: pd.DataFrame) -> None:
        """Reliability curves."""
        axes = "Probability forecast", "Share that passed"
        self.figure(
            "forward_reliability",
            charts.curves(
                bins.replace({"method": layouts.METHODS}), "forecast", "realised", "method", axes, points=True
            ),
            data=bins,
            forward=True,
            caption="Reliability of the forecasts, with 95% intervals. Points below the diagonal promised too much.",
            alt="For each method and phase, the share that passed against the probability forecast.",
        )

    def show_fates(self, fates: pd.DataFrame) -> None:
        """What became of the cohorts."""
        headers = {
            "phase": "Phase",
            "cohort": "On-going at a cut-off",
            "undecided_share": "Undecided",
            "lost_share": "Lost",
            "moved_back": "Moved back",
            "realised": "Passed, of those scored",
            "worst": "If the rest fail",
            "best": "If the rest pass",
        }
        self.table(
            "forward_fates",
            layouts.named(fates, headers),
            data=fates,
            formats=".0%",
            caption="What became of the projects. A *lost* one is no longer listed. One that *moved back* is listed in "
            "an earlier phase. Those that are not scored are not failures, but they could be.",
        )

    def show_treatments(self, treatments: pd.DataFrame) -> None:
        """The scores under each way of counting a stop without a phase, where that matters."""
        if treatments.empty:
            return
        ours = treatments.query("method == 'phasebook'")
        shown = _forward_scores(ours).drop(columns="Method").assign(stops=ours["unphased_stops"].to_numpy())
        self.table(
            "forward_treatments",
            shown.set_index(["stops", "Phase"]).rename_axis(["Such stops are", "Phase"]),
            data=treatments,
            formats=".0%",
            forward=True,
            caption="Some projects of a cohort later stopped in a phase that is not given. A stop is a failure "
            "somewhere, and leaving these out would drop failures only. This is Phasebook's result either way, with "
            "the setting `unphased_stops` first.",
        )


def _forward_scores(scores: pd.DataFrame) -> pd.DataFrame:
    specs = {"auc": ".2f", "brier": ".3f", "skill": "+.1%"}
    shown = {name: layouts.interval(scores, name, spec, f"{name}_") for name, spec in specs.items()}
    headers = {
        "phase": "Phase",
        "method": "Method",
        "n": "Scored",
        "auc": "AUC",
        "brier": "Brier score",
        "skill": "Skill",
        "mean_forecast": "Forecast",
        "realised": "Passed",
    }
    return layouts.named(scores.assign(**shown).replace({"method": layouts.METHODS}), headers)
