"""The exhibits of the `baselines` chapter."""

import pandas as pd

from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page


class BaselinesPage(Page):
    """BART beside HIST and DISCR."""

    def conclude(self, scores: pd.DataFrame, leads: pd.DataFrame) -> None:
        """Each model's AUC, and whether BART's lead is real."""
        aucs = scores.query("metric == 'auc'")
        self.answer(
            "In {phases}, **BART's AUC is {BART:.2f}**. DISCR's is {DISCR:.2f}, and HIST's is {HIST:.2f}. {leads}",
            phases=verdicts.phases(aucs["phase"]),
            leads=verdicts.leads(leads),
            **aucs.groupby("model")["mean"].agg(list),
        )

    def plot_scores(self, scores: pd.DataFrame) -> None:
        """The AUC and balanced accuracy, beside the paper's."""
        shown = _headline(scores)
        marks = {"published": "Published, on the paper's own data"}
        self.figure(
            "baselines_auc",
            charts.dots(
                shown, "measure", "mean", "Score on validation projects", series="model", rule=0.5, marks=marks
            ),
            data=shown,
            caption="AUC and balanced accuracy (BACC) over {n} random splits, with Nadeau and Bengio's 95% intervals. "
            "The dashed line is a coin toss.",
            alt="The AUC and balanced accuracy of BART, DISCR and HIST in each phase, beside the paper's figures.",
            n=shown["splits"].max(),
        )

    def show_scores(self, scores: pd.DataFrame) -> None:
        """Every measure, and then the two that the paper published."""
        self.table("baselines", layouts.measures(scores), data=scores, caption=layouts.MEASURES_CAPTION)
        shown = _headline(scores)
        pairs = shown["mean"].map("{:.2f} / ".format) + shown["published"].map("{:.2f}".format)
        self.table(
            "baselines_published",
            layouts.by_phase(shown, {"model": "Model", "measure": "Measure"}, pairs),
            data=shown,
            caption="This run's figure, then after the slash the one that the paper published for its own data.",
        )

    def show_leads(self, leads: pd.DataFrame) -> None:
        """The paired differences behind the verdict."""
        self.table(
            "baselines_differences",
            layouts.by_phase(leads, {"reference": "BART's AUC minus"}, layouts.interval(leads, "mean", "+.3f")),
            data=leads,
            caption="The mean difference on the same splits, with Nadeau and Bengio's 95% interval. One that holds 0 "
            "is within noise, and a gap under {negligible} is too small to matter.",
            negligible=verdicts.NEGLIGIBLE_AUC,
        )

    def plot_separation(self, bins: pd.DataFrame) -> None:
        """The scores of true successes against those of true failures."""
        self.figure(
            "scores_by_outcome",
            plots.scores_by_outcome(bins),
            data=bins,
            caption="Scores of validation projects by what became of them. Dashed lines are the means. The less the "
            "two shapes overlap, the better.",
            alt="Histograms of each model's scores for true successes and true failures, in each phase.",
        )

    def show_coefficients(self, terms: pd.DataFrame) -> None:
        """DISCR's regression table."""
        headers = {
            "phase": "Phase",
            "label": "Feature",
            "coefficient": "Coefficient",
            "standard_error": "Standard error",
            "p_value": "p, after selection",
        }
        self.table(
            "discr_coefficients",
            layouts.named(terms, headers).set_index(["Phase", "Feature"]),
            data=terms,
            formats={"p, after selection": layouts.p_value},
            caption="statsmodels' fit on each phase's first training set: the change in the probit score for one "
            "standard deviation of a feature. A term that separates the outcomes has no standard error.",
        )


def _headline(scores: pd.DataFrame) -> pd.DataFrame:
    shown = scores.query("metric in ('auc', 'bacc')")
    return shown.assign(measure=shown["metric"].map(layouts.MEASURES))
