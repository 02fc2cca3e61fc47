"""The exhibits of the front page. Each figure on it is in one of its CSVs."""

from collections.abc import Mapping

import pandas as pd
from markupsafe import Markup

from analysis.exhibits import layouts, plots, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline, show


class SummaryPage(Page):
    """The other chapters' headlines, with each model's scores in a table of its own."""

    def show_outlook(self, rates: pd.DataFrame, approvals: Mapping[str, float]) -> None:
        """How many will be approved, over each phase's forecast."""
        self.answer("{count}", count=verdicts.approvals(approvals))
        each = rates.loc[rates["phase"] != "Overall", ["phase", "n", "rate", "low", "high", "base"]]
        passing = "Forecast to pass" + ", if decided" * ("least" in approvals)
        rows = {
            "On-going projects": each["n"].map("{:,.0f}".format),
            passing: layouts.interval(each, "rate", ".0%"),
            "Base rate": _shown(each["base"], ".0%"),
        }
        total = {"phase": "All", "n": approvals["n"]} | {f"approvals_{k}": v for k, v in approvals.items() if k != "n"}
        self.table(
            "summary_outlook",
            _by_phase(each, rows),
            data=pd.concat([each, pd.DataFrame([total])], ignore_index=True),
            caption="Phasebook's forecast for each phase, with 95% intervals.",
        )

    def show_portfolio(self, title: str, values: pd.DataFrame) -> None:
        """What the reader's own assets are worth."""
        valued = values.dropna(subset="rnpv")
        if valued.empty or not self.study.settings.show_projects:
            return
        totals = pd.DataFrame(
            [{"assets": len(values), "valued": len(valued), **valued[["profits", "costs", "rnpv"]].sum()}]
        )
        headers = {
            "assets": "Assets",
            "valued": "With a value",
            "profits": "Expected profits",
            "costs": "Expected costs",
            "rnpv": "rNPV",
        }
        self.table(
            "summary_portfolio",
            layouts.named(totals, headers),
            data=totals.assign(unit=values["unit"].iloc[0]),
            formats=",.0f",
            caption="The [risk-adjusted net present value](valuation.html) (rNPV) of {title}, in {unit}.",
            title=title,
            unit=values["unit"].iloc[0],
        )

    def show_trust(self, quoted: pd.DataFrame) -> None:
        """The forecast's own scores, in the strictest test that each phase has had."""
        forward = quoted[quoted["realised"].notna()]
        self.answer("{trust}", trust=_skill(quoted))
        if quoted["auc"].isna().all():
            return
        rows = {"Test": quoted["test"], "AUC": layouts.interval(quoted, "auc", ".2f", "auc_")}
        if len(forward):
            rows |= {
                "Skill over the base rate": layouts.interval(quoted, "skill", "+.1%", "skill_"),
                "Expected to pass within the test": _shown(quoted["mean_forecast"], ".0%"),
                "Passed within the test": _shown(quoted["realised"], ".0%"),
            }
        self.table(
            "summary_trust",
            _by_phase(quoted, rows),
            data=quoted,
            forward=bool(len(forward)),
            caption="How Phasebook's forecast scored, with 95% intervals."
            + " *Skill* is the share of the base rate's squared error that it saves." * bool(len(forward)),
        )

    def show_foresight(self, steps: pd.DataFrame, baselines: pd.DataFrame) -> None:
        """BART's AUC under the paper's protocol and at the strictest step, and then at every step."""
        self.answer("{foresight}", foresight=verdicts.foresight(steps))
        honest = steps.query("model == 'BART' and not mistake").dropna(subset="auc")
        order = [step for step in steps["step"].unique() if step in set(honest["step"])]
        ends = honest[honest["step"].isin([*order[:1], *order[-1:]])]
        paper = baselines.query("model == 'BART' and metric == 'auc'")
        published = paper[["phase", "model"]].assign(step="published, on the paper's own data", auc=paper["published"])
        found = pd.concat([published, ends[["phase", "model", "step", "auc"]]], ignore_index=True)
        wide = found.pivot_table("auc", "step", "phase", sort=False)
        means = wide[wide.iloc[1:].dropna(axis="columns").columns].mean(axis="columns")
        shown = wide.add_prefix("Phase ").assign(Mean=means).rename(index=str.capitalize).rename_axis("BART's AUC")
        forward = layouts.reaches_forward(steps)
        self.table(
            "summary_foresight",
            shown,
            data=wide.assign(mean=means, lead_left=(means - 0.5) / (means.iloc[1:2].sum() - 0.5)),
            forward=forward,
            caption="The paper's model, with and without hindsight.",
        )
        self.figure(
            "summary_ladder",
            plots.ladder(steps),
            data=steps,
            forward=forward,
            caption="Every step, from the top down, with 95% intervals. The shaded top is a mistake, made on purpose "
            "to show what it does. HIST is the rule of thumb: an indication's historical success rate.",
            alt="The AUC of BART and HIST in each phase, at each step of the leakage ladder.",
        )

    def show_best(self, standings: pd.DataFrame) -> None:
        """Whether another learner would have done better under the paper's protocol."""
        self.say(
            "[Would another learner do better](models.html) under the paper's protocol? {best} {csv}",
            best=verdicts.best_in_class(standings),
            csv=self.csv("summary_standings", standings),
        )
        self.name_learners(standings["model"])


def _skill(quoted: pd.DataFrame) -> Markup:
    """Whether the forecast beat the base rate, and where nobody knows."""
    tested = quoted["realised"].notna()
    saved = quoted["brier"] * quoted["skill"] / (1 - quoted["skill"])  # in Brier score, as the leakage chapter has it
    gaps = quoted.assign(mean=saved, low=quoted["skill_low"], high=quoted["skill_high"])[tested]
    sentences = []
    if tested.any():
        sentences.append(verdicts.compared(gaps, "Phasebook's forecast", "the base rate", verdicts.NEGLIGIBLE_BRIER))
    if not tested.all():
        template = "The forecast is **not tested forward** in {phases}, for lack of history in this table."
        sentences.append(inline(template, phases=verdicts.phases(quoted.loc[~tested, "phase"])))
    return Markup(" ").join(sentences)


def _shown(values: pd.Series, spec: str) -> pd.Series:
    return values.map(lambda value: show(value, spec))


def _by_phase(frame: pd.DataFrame, rows: Mapping[str, pd.Series]) -> pd.DataFrame:
    return pd.DataFrame(rows).set_axis("Phase " + frame["phase"]).T
