"""The exhibits of the `forecaster` chapter."""

from typing import Any

import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from analysis.exhibits import charts, layouts, posterior, style, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline

AGREEING = 1.05  # the R-hat up to which chains count as agreeing
FATES = {
    "succeeded": "Passed",
    "failed": "Failed",
    "stopped_unphased": "Stopped, phase not given",
    "partly_stopped": "Partly stopped",
    "undecided": "Undecided",
}
PARTS = {"drift": "Drift in a year", "slopes": "One feature's slope"}
QUANTITIES = {"score": "A project's score", "level": "A phase's level", "scale": "A part's scale"}
SHARES = {"base rate": "Base rate", "model": "Pooled model", "ranker": "Ranker", "paper": "Paper's ranking"}


class ForecasterPage(Page):
    """The default forecast, written out and checked."""

    def conclude(self, weights: pd.DataFrame, statements: list[str]) -> None:
        """How far the forecast stands from the base rate, and how it did."""
        ranked = weights[weights["base rate"] < 1]
        if ranked.empty:
            opening = inline("**No phase has shown skill**, so every project gets its phase's one rate.")
        else:
            opening = inline(
                "Earlier tests give the models **{share:.0%}** of the weight in {phases}. Any rest is the base rate's.",
                share=(1 - ranked["base rate"]).tolist(),
                phases=verdicts.phases(ranked["phase"]),
            )
        tested = verdicts.bullets(inline("{text}", text=text) for text in statements)
        self.answer("{opening} {tested}", opening=opening, tested=tested)

    def show_lessons(self, lessons: pd.DataFrame) -> None:
        """What was learned from."""
        headers = {"phase": "Phase", "cutoffs": "Cut-offs", "projects": "Projects"} | FATES
        caption = "Projects that were running at a cut-off, and what has become of them."
        if not lessons["cutoffs"].any():
            caption = "The table has too little history for cohorts, so its decided projects stand in for them."
        self.table("forecaster_lessons", layouts.named(lessons, headers, FATES), data=lessons, caption=caption)
        self.notes([self.study.table.source.history_caveat])

    def plot_curves(self, curves: pd.DataFrame) -> None:
        """The model of time."""
        self.figure(
            "forecaster_curves",
            _curves(curves),
            data=curves,
            caption="Of the projects that enter a phase, the shares that have passed and failed by each year. The "
            "dashed line is the chance of passing in the end, for a project that is still running.",
            alt="For each phase, the shares passed and failed rise with the years since the phase began.",
        )

    def plot_scales(self, scales: pd.DataFrame) -> None:
        """How much each part matters."""
        shown = scales.assign(part=[PARTS.get(name) or self.study.table.label(name) for name in scales["part"]])
        self.figure(
            "forecaster_scales",
            charts.dots(shown, "part", "scale", "Standard deviation, on the probit scale"),
            data=scales,
            caption="The spread of each part, with 95% intervals. Near an even chance, 0.25 on this scale is "
            "10 points. The larger a group's, the more its projects pass or fail together.",
            alt="The standard deviation of each part of the model, with its interval.",
        )

    def plot_chains(self, levels: Any) -> None:
        """ArviZ's trace and rank plots."""
        self.figure(
            "forecaster_chains",
            posterior.trace_and_ranks(levels, "Level, less its mean"),
            data=levels.to_dataframe().reset_index(),
            caption="Each phase's level, chain by chain. Chains that agree overlap above, and keep near zero below.",
            alt="Trace plots and rank plots of each phase's level.",
        )

    def show_convergence(self, convergence: pd.DataFrame) -> None:
        """R-hat and effective sample sizes, with what they allow."""
        headers = {"quantity": "Quantity", "count": "Checked", "rhat_median": "R-hat, median"}
        headers |= {"rhat_worst": "R-hat, worst", "ess_median": "ESS, median", "ess_worst": "ESS, worst"}
        self.table(
            "forecaster_convergence",
            layouts.named(convergence.replace({"quantity": QUANTITIES}), headers),
            data=convergence,
            formats={title: ".0f" if title.startswith("ESS") else ".2f" for title in list(headers.values())[2:]},
            caption="R-hat is 1 where the chains agree. ESS is the number of independent draws that they are worth.",
        )
        score = convergence.set_index("quantity").loc["score"]
        verdict = "agree" if score["rhat_median"] <= AGREEING else "do not fully agree"
        self.say(
            "On a typical project the chains **{verdict}**, with an R-hat of {rhat:.2f} against a limit of {limit}.",
            verdict=verdict,
            rhat=score["rhat_median"],
            limit=AGREEING,
        )

    def show_weights(self, weights: pd.DataFrame) -> None:
        """Today's weights."""
        shares = {name: f"Weight: {title.lower()}" for name, title in SHARES.items()}
        self.table(
            "forecaster_weights",
            layouts.named(weights, {"phase": "Phase", "rate": "Base rate", "n": "From projects"} | shares),
            data=weights,
            formats=".0%",
            caption="Each phase's base rate, and the shares in today's forecast.",
        )

    def show_cutoffs(self, scores: pd.DataFrame, weights: pd.DataFrame, outcome: str) -> None:
        """The forward test, one cut-off at a time."""
        self.say("{outcome}", outcome=outcome)
        ours = scores.query("method == 'phasebook'").merge(weights).sort_values(["phase", "cutoff"])
        shown = ours.assign(cutoff=ours["cutoff"].dt.strftime("%b %Y"))
        self.figure(
            "forecaster_skill",
            charts.dots(
                shown.loc[ours["cutoff"].sort_values().index],
                "cutoff",
                "skill",
                "Skill over the base rate",
                bounds=("skill_low", "skill_high"),
                rule=0,
                percent=True,
            ),
            data=ours,
            forward=True,
            caption="The share of the base rate's Brier score that the forecast saved, with paired 95% intervals.",
            alt="The forecast's skill at each cut-off and in each phase.",
        )
        shown = shown.assign(
            weight=ours[list(SHARES)[1:]].sum(axis="columns"),
            auc=layouts.interval(ours, "auc", ".2f", "auc_"),
            skill=layouts.interval(ours, "skill", "+.1%", "skill_"),
        )
        headers = {"phase": "Phase", "cutoff": "Cut-off", "n": "Scored", "weight": "Models' weight", "auc": "AUC"}
        headers |= {"skill": "Skill", "mean_forecast": "Forecast", "realised": "Passed"}
        self.table(
            "forward_by_cutoff",
            layouts.named(shown, headers).set_index(["Phase", "Cut-off"]),
            data=scores,
            formats=".0%",
            forward=True,
            caption="The forecast at each cut-off. A slow project is in several. The CSV has every method.",
        )


def _curves(curves: pd.DataFrame) -> Figure:
    figure, panels = style.phase_panels(curves["phase"], 3.0)
    lines = {"passed": ("Passed", "#0072b2", "-"), "failed": ("Failed", "#d55e00", "-")}
    lines |= {"chance": ("Chance, if still running", style.MUTED, "--")}
    for phase, ax in panels.items():
        part = curves[curves["phase"] == phase]
        for name, (label, colour, dashes) in lines.items():
            ax.plot(part["years"], part[name], label=label, color=colour, linestyle=dashes)
        ax.set(ylim=(0, 1), xlabel="Years in the phase")
        ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=len(lines), frameon=False)
    return figure
