"""The exhibits of the `pipeline` chapter: what the on-going projects come to."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.data.schema import FILED, PHASES
from analysis.data.support import FEWEST_ANONYMOUS
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.chapters.pipeline_costs import CostsPage
from analysis.exhibits.chapters.pipeline_segments import SegmentsPage

OVERALL = "Overall"


class PipelinePage(SegmentsPage, CostsPage):
    """Rates, approvals, and how far they have been tested."""

    def conclude(self, rates: pd.DataFrame, approvals: dict[str, float], quoted: pd.DataFrame) -> None:
        """The yield, and how far to trust it."""
        self.answer("{a}\n\n{b}", a=verdicts.pipeline_yield(rates, approvals), b=verdicts.trust(quoted))

    def show_rates(self, rates: pd.DataFrame) -> None:
        """The forecast beside the base rate, and the rates on entering beside the literature's."""
        phases = rates[rates["phase"] != OVERALL]
        shown = phases.assign(rate=layouts.interval(phases, "rate", ".1%"))
        headers = {"phase": "Phase", "n": "On-going", "rate": "Forecast", "base": "Base rate", "n_base": "Its n"}
        self.table(
            "rates",
            layouts.named(shown, headers),
            data=rates,
            formats=".1%",
            caption="The mean forecast of the on-going projects, with 95% intervals. The base rate rests on *n* "
            "decided projects.",
        )

    def show_approvals(self, stages: pd.DataFrame, approvals: Mapping[str, Any]) -> None:
        """The sum behind the headline."""
        if stages["n"].min() < FEWEST_ANONYMOUS and not self.study.settings.show_projects:
            self.say("*Left out, as `show_projects` is off and a stage has few projects.*")
            return
        stages = stages.reindex([*PHASES, FILED]).dropna().astype({"n": int}).rename_axis("phase").reset_index()
        total = {"phase": "All", "n": stages["n"].sum(), "approvals": stages["approvals"].sum()}
        stages = pd.concat([stages, pd.DataFrame([total])], ignore_index=True)
        counted = "Approvals, if all are decided" if "least" in approvals else "Approvals expected"
        headers = {"phase": "Stage", "n": "On-going", "p_approval": "Mean chance of approval", "approvals": counted}
        self.table(
            "approvals",
            layouts.named(stages, headers),
            data=stages,
            formats={headers["p_approval"]: ".2%", counted: ",.1f"},
            caption="Each row's projects times their mean chance. Over simulated futures, the total has a 95% "
            "interval of {low:,.0f} to {high:,.0f}.",
            **approvals,
        )

    def show_undecided(self, bounds: pd.DataFrame) -> None:
        """Where chances are conditional on a decision, the range that the undecided leave open."""
        headers = {
            "phase": "Phase",
            "rate": "Forecast, if decided",
            "decided": "Decided in past cohorts",
            "least": "If the rest fail",
            "most": "If the rest pass",
        }
        self.table(
            "unconditional_rates",
            layouts.named(bounds, headers),
            data=bounds,
            formats=".0%",
            caption="The range that undecided and lost projects leave open for the share of all that pass. The range "
            "of approvals applies these shares to each project's remaining phases.",
        )

    def show_entering(self, rates: pd.DataFrame) -> None:
        """The rates that can be multiplied, and compared with the literature's."""
        if rates["entering"].isna().all():
            self.note(
                "**This table cannot give them.** They need its dates, and there is no overall rate without them."
            )
            return
        shown = rates.assign(entering=layouts.interval(rates, "entering", ".1%", "entering_"))
        self.table(
            "entering_rates",
            layouts.named(shown, {"phase": "Phase", "entering": "On entering", "literature": "Literature"}),
            data=rates.filter(regex="^(phase|entering|literature)"),
            formats=".1%",
            caption="The chance of a project that enters each phase, with 95% intervals. *Overall* is their "
            "product, and ends at {end}.",
            end=self.study.table.source.phase3_ends_at,
        )

    def show_literature(self, studies: pd.DataFrame) -> None:
        """The published rates."""
        ends = {"III_to_filing": "III to filing", "III_to_approval": "III to approval"}
        headers = {"study": "Study", "I": "Phase I", "II": "Phase II", **ends, "size": "Size", "averaged": "Averaged"}
        self.table(
            "literature",
            layouts.named(studies, headers),
            data=studies,
            formats=".1%",
            caption="Published success rates, which are averaged by size. Wong's row counts paths where the others "
            "count transitions, so it is left out. Several are second-hand: see the [references](references.html).",
        )

    def plot_methods(self, rates: pd.DataFrame, published: Mapping[str, Any]) -> None:
        """The paper's exhibit 7: each method's mean for the same projects."""
        phases = rates[rates["phase"] != OVERALL]
        sources = {"phasebook": ["rate", "low", "high"]}
        sources |= {name: [name, f"{name}_low", f"{name}_high"] for name in ("paper", "literature")}
        long = pd.concat(
            phases[columns].set_axis(["rate", "low", "high"], axis="columns").assign(source=name)
            for name, columns in sources.items()
        ).assign(row="Phase " + phases["phase"])
        self.figure(
            "pipeline_rates",
            charts.dots(long, "row", "rate", "Success rate", series="source", percent=True),
            data=phases,
            caption="The mean forecast for on-going projects by each method, with 95% intervals. The literature's line "
            "spans its studies. For its own data, the paper published a product of {completion:.1%}, against a "
            "literature's {literature:.1%}.",
            alt="Forecast success rates by phase, beside the paper's method and the literature.",
            **published,
        )

    def show_tests(self, tests: pd.DataFrame, published: tuple[float, ...]) -> None:
        """Each method under each test."""
        if tests.empty:
            self.note("**No forecast could be tested on this table.**")
            return
        shown = tests.assign(auc=layouts.interval(tests, "auc", ".2f", "auc_"))
        measures = {"auc": "AUC", "bacc": "BACC", "brier": "Brier", "quoted": "Quoted above"}
        self.table(
            "forecast_accuracy",
            layouts.named(shown, {"phase": "Phase", "method": "Method", "test": "Test"} | measures).set_index(
                ["Phase", "Method"]
            ),
            data=tests,
            formats={"Brier": ".3f"},
            forward=True,
            caption="Each test that this table allows. The paper validates on random splits after filling each blank "
            "from five neighbours (5NN), and published a balanced accuracy (BACC) of {bacc:.2f} there.",
            bacc=published,
        )
