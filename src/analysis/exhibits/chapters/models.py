"""The exhibits of the `models` chapter."""

import pandas as pd

from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page


class ModelsPage(Page):
    """The comparison of the learners."""

    def conclude(self, standings: pd.DataFrame) -> None:
        """Who is best, or ties for it."""
        effort = verdicts.limits_of_effort(self.study.settings.preset, self.study.settings.repeats)
        self.answer("{best} {effort}", best=verdicts.best_in_class(standings), effort=effort)
        self.name_learners(standings["model"])

    def plot_aucs(self, scores: pd.DataFrame, standings: pd.DataFrame) -> None:
        """Each learner's AUC, best first."""
        order = standings["model"].tolist()
        aucs = scores.query("metric == 'auc'").sort_values("model", key=lambda names: names.map(order.index))
        self.figure(
            "auc",
            charts.dots(aucs, "model", "mean", "AUC", marks={"published": "Published, on the paper's own data"}),
            data=aucs,
            caption="Mean AUC over {n} random splits, best first. The 95% intervals allow for the overlap between "
            "splits.",
            alt="Each learner's AUC with its interval, in each phase.",
            n=aucs["splits"].max(),
        )

    def show_problems(self, problems: pd.DataFrame) -> None:
        """Errors and warnings, if there were any."""
        if len(problems):
            headers = {"phase": "Phase", "model": "Learner", "kind": "Kind", "splits": "Splits", "message": "Message"}
            caption = "What went wrong in fitting. A learner with an error on any split gets no mean in that phase."
            self.table("problems", layouts.named(problems, headers), data=problems, caption=caption)

    def show_standings(self, standings: pd.DataFrame) -> None:
        """The paired differences behind the verdict."""
        shown = standings.assign(gap=layouts.interval(standings, "gap", "+.3f", "gap_").iloc[1:])
        self.table(
            "standings",
            layouts.named(shown, {"model": "Learner", "mean": "Mean AUC", "gap": "Gap to the highest"}),
            data=standings,
            formats=".3f",
            caption="The mean AUC over the phases, and the paired gap with Nadeau and Bengio's 95% interval. A gap "
            "whose interval holds 0, or that is under {negligible}, is a tie.",
            negligible=verdicts.NEGLIGIBLE_AUC,
        )

    def plot_gaps(self, gaps: pd.DataFrame) -> None:
        """The same in each phase."""
        if len(gaps):
            self.say("{ties}", ties=verdicts.ties(gaps))
            self.figure(
                "differences",
                charts.dots(gaps, "model", "mean", "AUC minus that of the phase's best learner", rule=0),
                data=gaps,
                caption="Paired differences from each phase's best learner, with 95% intervals.",
                alt="How far each learner's AUC falls behind the best, in each phase.",
            )

    def show_scores(self, scores: pd.DataFrame) -> None:
        """Every measure."""
        self.table("performance", layouts.measures(scores), data=scores, caption=layouts.MEASURES_CAPTION)

    def plot_roc(self, roc: pd.DataFrame) -> None:
        """The curves under which the AUC is the area."""
        axes = "Share of failures called a success", "Share of successes found"
        self.figure(
            "roc",
            charts.curves(roc, "false_positive", "true_positive", "model", axes),
            data=roc,
            caption="ROC (receiver operating characteristic) curves, averaged over the splits. Nearer the top left is "
            "better, and the diagonal is a coin toss.",
            alt="One ROC curve for each learner, in each phase.",
        )

    def plot_calibration(self, bins: pd.DataFrame) -> None:
        """Reliability curves."""
        self.figure(
            "reliability",
            charts.curves(
                bins, "forecast", "realised", "model", ("Probability given", "Share that passed"), points=True
            ),
            data=bins,
            caption="Reliability curves, by tenths of the projects, with 95% intervals. A learner on the diagonal "
            "means what it says.",
            alt="For each learner and phase, the share that passed against the probability given.",
        )

    def show_weights(self, weights: pd.DataFrame) -> None:
        """The ensemble's members, if there is one."""
        if len(weights):
            self.table(
                "ensemble_weights",
                layouts.by_phase(weights, {"model": "Member"}, layouts.interval(weights, "mean", ".2f")),
                data=weights,
                caption="The ensemble's mean weights, with their 10th and 90th percentiles over the splits. A dash is "
                "no member in that phase.",
            )

    def show_timings(self, seconds: pd.DataFrame, max_exact_rows: int) -> None:
        """What a fit costs, and what is approximated to bound that."""
        self.table(
            "timings",
            layouts.by_phase(seconds, {"model": "Learner"}, "seconds"),
            data=seconds,
            caption="Median processor seconds to fit and predict one split. The ensemble's are for fitting its members "
            "once more, to weigh them.",
        )
        rows = layouts.most_training_rows(self.study.table, self.study.settings.validation_share)
        if rows > max_exact_rows and "SVM" in set(seconds["model"]):
            template = "With over {n:,} training projects, the SVM's kernel is approximated by Nyström's method."
            self.note(template, n=max_exact_rows)
