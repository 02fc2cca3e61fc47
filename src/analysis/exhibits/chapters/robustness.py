"""The exhibits of the `robustness` chapter."""

import pandas as pd

from analysis.data.periods import period_label, recent_period
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline

_MEASURES = {"auc": "AUC", "bacc": "Balanced accuracy"}


class RobustnessPage(Page):
    """The comparison on other splits."""

    def conclude(self, overview: pd.DataFrame) -> None:
        """How the best learner's AUC moves under each check, and whether another overtakes it."""
        main, *checks = overview.itertuples()
        ahead = " {c.leader} is {c.lead:.2f} ahead there."
        items = [
            inline("{c.check}: **{c.auc:.2f}** ({c.change:+.2f})." + ahead * (c.lead >= verdicts.NEGLIGIBLE_AUC), c=c)
            for c in checks
        ]
        self.answer(
            "Take **{m.model}**, whose mean AUC of {m.auc:.2f} on random splits is the highest of a single learner. "
            "Here it is under each check, with its change from random splits of the same phases. {items}",
            m=main,
            items=verdicts.bullets(items),
        )

    def plot_periods(self, periods: pd.DataFrame) -> None:
        """Each learner in each period, and BART's figures."""
        self.notes([self.study.table.source.history_caveat, *periods["error"].unique()])
        for metric, name in _MEASURES.items():
            self.figure(
                f"{metric}_over_time",
                charts.over_time(periods, metric, name),
                data=periods,
                caption="{name} by the period validated on, and at the right on random splits. A period with too few "
                "outcomes before or in it is left out.",
                alt="{name} of each learner in each period and phase.",
                name=name,
            )
        if len(bart := periods.query("model == 'BART'")):
            self.table(
                "bart_over_time",
                layouts.by_phase(bart, {"period": "Period"}, layouts.interval(bart, "auc", ".2f", "auc_")).sort_index(),
                data=bart,
                caption="BART's AUC in each period, with DeLong's 95% interval. The paper's published means are "
                "{published:.2f}.",
                published=bart.groupby("phase")["published_auc"].first().tolist(),
            )

    def plot_recent(self, scores: pd.DataFrame) -> None:
        """Recent outcomes beside all."""
        period = period_label(recent_period(self.study.table))
        self.figure(
            "recent",
            charts.dots(scores.query("metric == 'auc'"), "model", "mean", "AUC", marks={"all": "On all outcomes"}),
            data=scores.assign(period=period),
            caption="AUC on random splits of the outcomes of {period} alone, with 95% intervals. The CSV has balanced "
            "accuracy too.",
            alt="Each learner's AUC on recent outcomes, beside its AUC on all.",
            period=period,
        )

    def plot_areas(self, areas: pd.DataFrame) -> None:
        """A grid of areas and learners."""
        areas = areas.sort_values("area", kind="stable")
        for metric, name in _MEASURES.items():
            self.figure(
                f"{metric}_by_area",
                charts.heatmap(areas, "area", "model", metric, ".2f"),
                data=areas,
                caption="{name} within each area, as a mean over the splits. Darker is better. An area needs over 40 "
                "validation projects, or 30 in phase III.",
                alt="A grid of {name} by area and learner, for each phase.",
                name=name,
            )

    def plot_without(self, indications: list[str], scores: pd.DataFrame) -> None:
        """The table without these indications, beside the whole."""
        self.figure(
            "without_largest",
            charts.dots(scores.query("metric == 'auc'"), "model", "mean", "AUC", marks={"all": "With all indications"}),
            data=scores,
            caption="AUC without {names}, over {n} splits, with 95% intervals.",
            alt="Each learner's AUC without the five largest indications, beside its AUC with them.",
            names=indications,
            n=scores["splits"].max(),
        )

    def show_optimism(self, optimism: pd.DataFrame) -> None:
        """What choosing once adds."""
        self.table(
            "optimism",
            layouts.by_phase(optimism, {"model": "Learner"}, "optimism"),
            data=optimism,
            formats="+.3f",
            caption="AUC with choices made once, minus AUC with choices made afresh. The mean is {mean:+.3f}. It is "
            "noisy in any one cell, which rests on {n} of the splits.",
            mean=optimism["optimism"].mean(),
            n=optimism["splits"].max(),
        )

    def show_overview(self, overview: pd.DataFrame) -> None:
        """The figures behind the verdict."""
        headers = {"check": "Check", "auc": "AUC", "change": "Change", "leader": "Highest there", "lead": "Ahead by"}
        self.table(
            "robustness",
            layouts.named(overview, headers),
            data=overview,
            formats={"AUC": ".3f", "Change": "+.3f", "Ahead by": ".3f"},
            caption="{model}'s mean AUC under each check, and its change from random splits of the same phases.",
            model=overview["model"].iloc[0],
        )
