"""The exhibits of the `portfolio` chapter."""

import pandas as pd
from markupsafe import Markup

from analysis.exhibits import layouts, money, money_plots, verdicts
from analysis.exhibits.money import MoneyPage, amount
from analysis.exhibits.text import inline, show

_MOST_CHANGES = 10


class PortfolioPage(MoneyPage):
    """What a portfolio will bring, what to fund, and what would change its odds."""

    def conclude(self, title: str, launches: pd.DataFrame, n: int, conditional_on: str | None) -> None:
        """The launches to come, if all `n` projects are funded."""
        self.answer(
            "For {title}, funding {all} to the end brings {launches}.",
            title=title,
            all=f"all {n:,} projects" if n > 1 else "its one project",
            launches=_launches(launches, conditional_on),
        )
        self._last_reason = ""  # the answer opens the page, so a reason that follows it must be given in full

    def conclude_funding(self, totals: pd.Series, launches: pd.DataFrame, conditional_on: str | None) -> None:
        """What the plan keeps."""
        if self._hides(totals):
            return
        unit, after = totals["unit"], launches[launches["projects"] == "funded"]
        value = "It keeps an rNPV of **{gain}**, of the {most} that it could have without a limit. "
        self.answer(
            "{limits}, the best plan funds **{funded:,} of {projects:,}** and is expected to spend {cost} of "
            "{cost_all}. " + value * totals["by_value"] + "It brings {launches}.",
            limits=_limits(totals),
            launches=_launches(after, conditional_on) if len(after) else "no launch",
            **totals[["funded", "projects"]],
            **{name: amount(totals[name], unit) for name in ("cost", "cost_all", "gain", "most")},
        )

    def show_trust(self, quoted: pd.DataFrame) -> None:
        """How the chances behind the plan have scored."""
        if len(quoted):
            self.say("{trust} {caveat}", trust=verdicts.trust(quoted), caveat=self.study.table.source.forward_caveat)

    def plot_launches(self, launches: pd.DataFrame, title: str) -> None:
        """Launches by year, if all is funded."""
        self.figure(
            "approvals_by_year",
            money_plots.launches_by_year(launches),
            data=launches,
            caption="Launches for {title}: the mean, and the range from P10 to P90. One future in ten falls below P10, "
            "and one in ten above P90.",
            alt="Launches in each calendar year and in total, with their range.",
            title=title,
        )

    def show_plan(self, totals: pd.Series, by_phase: pd.DataFrame) -> None:
        """The plan by phase, and in all."""
        if self._hides(totals):
            return
        whole = by_phase.drop(columns="phase").agg(["sum"]).assign(phase="All")
        apart = self.may_show(*by_phase["funded"], *(by_phase["projects"] - by_phase["funded"]), totals["unvalued"] > 0)
        rows = pd.concat([by_phase, whole] if apart else [whole], ignore_index=True)
        gain = "rNPV" if totals["by_value"] else "Launches"
        headers = {"phase": "Phase", "projects": "Projects", "funded": "Funded", "cost": "Spending"}
        headers |= {"gain": f"{gain} kept", "gain_forgone": f"{gain} cut"}
        gains = dict.fromkeys([f"{gain} kept", f"{gain} cut"], _gain_spec(rows["gain"], totals))
        proof = (
            "Another plan could gain at most {shortfall:,.2g} more."
            if totals["shortfall"]
            else "No plan within the limits is better."
        )
        self.table(
            "funding",
            layouts.named(rows, headers),
            data=rows.assign(**totals[["budget", "cost_all", "most", "unit"]]),
            formats=gains | {"Spending": money.spec(rows["cost"])},
            caption="The plan by phase, in expectation. Money is in {unit}, and spending is all that remains up to "
            f"launch, before tax and discounting. {proof}",
            **totals,
        )
        if totals["unvalued"]:
            self.note(
                "No `peak_sales` or `value` is given for {unvalued:,} of the projects. They get what the others leave, "
                "by their chance of a launch. Give them a value, or mark them `must_fund`.",
                **totals,
            )

    def show_choices(self, projects: pd.DataFrame, totals: pd.Series, forecast: pd.DataFrame) -> None:
        """The cut list, and then the projects that go on."""
        if self.withheld(1):
            return
        projects = money.beside_base_rate(projects, forecast).sort_values("gain", ascending=False, kind="stable")
        headers = {"phase": "Phase", "p_stage": "Passes", "base": "Base rate", "cost": "Spending"}
        headers |= {"gain": "rNPV" if totals["by_value"] else "Approval", "survives": "Survives", "reason": "Why"}
        shown, cut = projects.assign(asset=money.labels(projects)), ~projects["funded"]
        lists = {
            "cut_list": (shown[cut], projects[cut], "**The cut list**"),
            "funding_plan": (shown[~cut], projects, "**The funded projects**"),
        }
        if not cut.any():
            self.say("Everything fits, so nothing is cut.")
        for name, (rows, data, title) in lists.items():
            if len(rows):
                self.assets_table(
                    name,
                    rows,
                    headers,
                    money=["cost", "gain"] if totals["by_value"] else ["cost"],
                    data=data.drop(columns="base"),
                    caption=title + ", in {unit}. *Passes* is the chance of passing the current stage, and *survives* "
                    "the share of draws in which this choice stays best.",
                    unit=totals["unit"],
                )

    def plot_spending(self, years: pd.DataFrame, totals: pd.Series) -> None:
        """Spending by calendar year."""
        if len(years) and not self._hides(totals):
            self.figure(
                "spending_by_year",
                money_plots.spending(years, totals["unit"]),
                data=years,
                caption="Expected spending, with each stage's cost spread over its length. The first year is what "
                "remains of it. A year in which more succeeds than expected will cost more.",
                alt="Bars of expected spending in each calendar year, before and after the cuts.",
            )

    def plot_frontier(self, points: pd.DataFrame, totals: pd.Series) -> None:
        """The best gain at each budget."""
        if self.withheld(1):  # one step of it may be one project
            return
        limit = "Budget" if pd.notna(totals["budget"]) else "Highest annual budget"
        axes = f"{limit}, {totals['unit']}", f"rNPV, {totals['unit']}" if totals["by_value"] else "Expected launches"
        self.figure(
            "funding_frontier",
            money_plots.frontier(points, axes),
            data=points,
            caption="The best plan at each budget, up to where more money buys nothing.{annual}",
            alt="The most that can be gained at each budget, with this plan marked.",
            annual=" All limits grow in proportion." * bool(totals["annual_budget"]),
        )

    def show_must_funds(self, forced: pd.DataFrame, totals: pd.Series) -> None:
        """What each must-fund costs."""
        if forced.empty:
            self.say("No project is marked `must_fund`.")
            return
        gain = "rNPV" if totals["by_value"] else "Launches"
        self.assets_table(
            "must_fund",
            forced,
            {"phase": "Phase", "cost": "Spending", "gain": gain, "forgone": f"{gain} forgone"},
            money=["cost"],
            formats=dict.fromkeys(["gain", "forgone"], _gain_spec(forced[["gain", "forgone"]], totals)),
            caption="How much more the best plan would gain if this one project were not forced in. 0 means that it "
            "earns its place. Money is in {unit}.",
            unit=totals["unit"],
        )

    def plot_cuts(self, launches: pd.DataFrame, totals: pd.Series) -> None:
        """Launches before and after the cuts."""
        if not self._hides(totals):
            self.figure(
                "launches_before_and_after",
                money_plots.launches(launches),
                data=launches,
                caption="Launches up to the end of each year in the same futures: the mean, and P10 to P90.",
                alt="Launches so far in each year, with everything funded and under the plan.",
            )

    def show_what_if(self, options: pd.DataFrame, asset: pd.Series | None = None) -> None:
        """The chance of passing under each change, for the portfolio or for the `asset` with this forecast."""
        if asset is None and self.withheld(options["n"].iloc[0]):
            return
        judged = options.dropna(subset="points")
        shown = options.groupby(options["points"].isna()).head(_MOST_CHANGES)
        points = layouts.interval(shown, "points", "+.1f").where(shown["points"].notna(), "cannot be judged")
        headers = {"change": "Change", "p_success": "Chance of passing", "points": "Points"}
        n, names = options["n"].iloc[0], None if asset is None else asset.filter(["molecule", "project_id"]).dropna()
        self.table(
            "portfolio_what_if" if names is None else "asset_what_if",
            layouts.named(shown.assign(points=points), headers | ({"note": "Note"} if shown["note"].any() else {})),
            data=options,
            formats=".0%",
            caption="The model's chance of passing the current phase for {what}, best first, with 95% intervals. As "
            "things are, it is {now:.0%}. Overrides play no part here."
            + " **No change is clear of zero.**"
            * bool(len(judged) and (judged["low"] * judged["high"] <= 0).all()),
            what=f"{n:,} projects of the portfolio, on average" if names is None else names.iloc[0],
            now=options["p_now"].iloc[0],
        )

    def show_backtest(self, past: pd.DataFrame, title: str) -> None:
        """Choosing by the forecast against choosing by HIST."""
        if self.withheld(*past["funded"], *(past["n"] - past["funded"])):
            return
        self.say(
            "For {title}, choosing by the forecast would have passed **{extra:,} {more}** phases than choosing by "
            "HIST, the indication's past rate. {verdict}",
            title=title,
            extra=abs(past["extra"].sum()),
            more="fewer" if past["extra"].sum() < 0 else "more",
            verdict=verdicts.compared(past, "that choice", "HIST"),
        )
        headers = {"phase": "Phase", "n": "On-going then", "funded": "Funded", "passed": "Passed"}
        headers |= {"passed_hist": "Passed, by HIST", "shown": "Difference"}
        self.table(
            "funding_against_hist",
            layouts.named(past.assign(shown=layouts.interval(past, "extra", "+,.0f")), headers),
            data=past,
            forward=True,
            caption="Phases passed so far by the projects that each method would have funded, with a 95% interval for "
            "luck. A project counts at each cut-off at which it was running.",
        )

    def _hides(self, totals: pd.Series) -> bool:
        return self.withheld(totals["smallest_group"])


def _launches(years: pd.DataFrame, conditional_on: str | None) -> Markup:
    """The mean, as in the tables. A count that rests on a condition is no headline, so then the range leads."""
    mean, spread = "{total_mean:,.1f}", "{total_p10:,.0f} to {total_p90:,.0f}"
    if years["total_p10"].iloc[-1] == years["total_p90"].iloc[-1]:
        spread = "{total_p10:,.0f}"
    if conditional_on:
        template = f"**{spread} launches** (P10 to P90, with a mean of {mean}), conditional on {{condition}}"
    else:
        template = f"**{mean} launches** on average (P10 to P90: {spread})"
    return inline(template, condition=conditional_on, **years.iloc[-1])


def _limits(totals: pd.Series) -> str:
    budget, annual = totals["budget"], totals["annual_budget"]
    if totals["is_example"]:
        return f"No budget is given, so {amount(budget, totals['unit'])} is tried as an example. Within that"
    whole = [f"a budget of {amount(budget, totals['unit'], exact=True)}"] if pd.notna(budget) else []
    limits = {year: amount(limit, totals["unit"], exact=True) for year, limit in annual.items()}
    if len(limits) > 1 and len(set(limits.values())) == 1 and max(limits) - min(limits) < len(limits):
        return "Within " + show([*whole, f"{limits[min(limits)]} a year from {min(limits)} to {max(limits)}"])
    return "Within " + show([*whole, *(f"{limit} in {year}" for year, limit in limits.items())])


def _gain_spec(gains: pd.Series | pd.DataFrame, totals: pd.Series) -> str:
    return money.spec(gains) if totals["by_value"] else ",.2f"
