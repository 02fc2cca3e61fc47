"""The exhibits of the `valuation` chapter."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.exhibits import layouts, money, money_plots
from analysis.exhibits.money import MoneyPage, amount, percent
from analysis.exhibits.text import message

_MOST_BARS = 40
_SHAPE = ["ramp_years", "sales_years"]
_NO_VALUES = "No asset has `peak_sales` or a `value`, so there is no rNPV. The sales needed to break even are below."


class ValuationPage(MoneyPage):
    """What each asset is worth, and what that rests on."""

    def conclude(self, title: str, values: pd.DataFrame) -> None:
        """The portfolio's rNPV, or what it will cost where nothing has a value."""
        valued, unit = values.dropna(subset="rnpv"), values["unit"].iloc[0]
        facts = {"title": title, "n": len(values), "unit": unit}
        if valued.empty or not self.may_show(len(valued), len(values) - len(valued)):
            self.answer(
                "For {title}, the expected remaining costs are worth **{costs}** today. {why} Money is in {unit}.",
                costs=amount(values["costs"].sum(), unit),
                why=message(_NO_VALUES if valued.empty else "Too few of its assets have a value, or lack one."),
                **facts,
            )
            return
        self.answer(
            "For {title}, the risk-adjusted net present value (rNPV) is **{rnpv}**: expected profits worth {profits} "
            "today, less expected remaining costs of {costs}. All money on this page is in {unit}.",
            **{name: amount(valued[name].sum(), unit) for name in ("rnpv", "profits", "costs")},
            **facts,
        )
        if len(valued) < len(values):
            self.note(
                "This total leaves out {lacking:,} of the {n:,} assets, for want of `peak_sales` or a `value`.",
                lacking=len(values) - len(valued),
                **facts,
            )

    def show_defaults(self, defaults: pd.DataFrame) -> None:
        """Every input that was not given."""
        if not self.study.settings.show_projects:  # a median or a mean of few projects would describe them
            few = ~defaults["assets"].map(self.may_show) | defaults["source"].str.contains("median")
            defaults = defaults.assign(value=defaults["value"].mask(few & defaults["source"].str.contains("table")))
            defaults = defaults.assign(assets=defaults["assets"].astype("Int64").mask(few))
        headers = {"input": "Input", "value": "Default", "assets": "Assets", "source": "From"}
        self.table(
            "valuation_defaults",
            layouts.named(defaults, headers),
            data=defaults,
            caption="Each default, and how many assets take it. `stage_cost`, `stage_years` and `review_success` start "
            "from the industry averages of Paul et al. (2010). The rates and the shape of sales are round numbers of "
            "our own. An asset pays for only the part of its current stage that is left.",
        )

    def show_inputs(self, inputs: pd.DataFrame, unit: str) -> None:
        """Each asset's inputs, in short."""
        sums = {
            name: inputs.filter(like=f"_{name}").drop(columns=_SHAPE, errors="ignore") for name in ("cost", "years")
        }
        shown = inputs.assign(**{name: columns.sum(axis="columns") for name, columns in sums.items()})
        headers = {"indication": "Indication", "phase": "Phase", "years": "Years to launch", "cost": "Cost to launch"}
        self.assets_table(
            "valuation_inputs",
            shown,
            headers | {"peak_sales": "Peak sales", "value": "Value at launch"},
            money=["cost", "peak_sales", "value"],
            formats={"years": ".1f"},
            data=inputs.assign(unit=unit),
            caption="The inputs in short, in {unit}. The CSV has every stage's chance, length and cost.",
            unit=unit,
        )

    def plot_values(self, values: pd.DataFrame) -> None:
        """Each asset's rNPV."""
        valued = values.assign(label=money.labels(values)).dropna(subset="rnpv").sort_values("rnpv", ascending=False)
        if len(valued) and self.may_show(1):
            self.figure(
                "rnpv",
                money_plots.values(valued.head(_MOST_BARS), values["unit"].iloc[0]),
                data=valued,
                caption="The rNPV of {which}. Its 95% interval is for the model's doubt about the chances alone.",
                alt="A bar for each asset's risk-adjusted net present value, with its interval.",
                which="each asset" if len(valued) <= _MOST_BARS else f"the best {_MOST_BARS} of {len(valued):,} assets",
            )

    def show_values(self, values: pd.DataFrame) -> None:
        """The rNPV with its parts."""
        ordered, unit = values.sort_values("rnpv", ascending=False, kind="stable"), values["unit"].iloc[0]
        headers = {"p_approval": "Approval", "launch_year": "Launch year", "profits": "Profits", "costs": "Costs"}
        self.assets_table(
            "valuation",
            ordered,
            headers | {"rnpv": "rNPV", "p_loss": "Chance of a loss"},
            money=["profits", "costs", "rnpv"],
            caption="Expected profits and costs as they count today, in {unit}. A loss is any ending in which the "
            "asset does not earn back what is still to be spent on it.",
            unit=unit,
        )

    def show_break_even(self, values: pd.DataFrame, forecast: pd.DataFrame) -> None:
        """What it takes to break even, beside the forecast and the base rate."""
        if not self.may_show(1):
            return
        rows = money.beside_base_rate(values, forecast).sort_values("rnpv", ascending=False, kind="stable")
        needed = rows["p_break_even"].map(percent)
        needed = needed.mask(rows["p_break_even"].isna(), "none is enough").where(rows["rnpv"].notna())
        headers = {"phase": "Phase", "p_stage": "Passes", "base": "Base rate", "needed": "Break-even chance"}
        self.assets_table(
            "break_even",
            rows.assign(needed=needed),
            headers | {"break_even_sales": "Break-even peak sales"},
            money=["break_even_sales"],
            data=rows.drop(columns="base"),
            caption="*Passes* is the chance of passing the current stage, with any override. At the break-even chance "
            "rNPV is zero, and so it is at the break-even peak sales, in {unit} a year. Each holds all else as it is.",
            unit=values["unit"].iloc[0],
        )

    def plot_futures(self, futures: pd.Series, values: pd.DataFrame) -> None:
        """The portfolio's net present value over the futures."""
        if self.withheld(values["rnpv"].count(), values["rnpv"].isna().sum()):
            return
        unit, step = values["unit"].iloc[0], np.ptp(futures) / 40 or 1.0
        counts = (futures // step).value_counts(normalize=True).sort_index()  # so that 0 is the edge of a bin
        bins = pd.DataFrame({"from": counts.index * step, "to": (counts.index + 1) * step, "share": counts.array})
        spread = {f"p{q}": futures.quantile(q / 100) for q in (10, 50, 90)}
        self.figure(
            "npv_futures",
            money_plots.futures(bins, values["rnpv"].sum(), unit),
            data=bins.assign(**spread, p_loss=(futures < 0).mean(), unit=unit),
            caption="The portfolio's net present value in {n:,} futures. It **loses money in {loss}** of them. One "
            "in ten ends below {p10}, half below {p50}, and one in ten above {p90}.",
            alt="A histogram of the portfolio's net present value over simulated futures.",
            n=len(futures),
            loss=percent((futures < 0).mean()),
            p10=amount(spread["p10"], unit),
            p50=amount(spread["p50"], unit),
            p90=amount(spread["p90"], unit),
        )

    def show_endings(self, endings: pd.DataFrame, values: pd.DataFrame) -> None:
        """Each asset's own distribution, which has a few points only."""
        unit, spec = values["unit"].iloc[0], money.spec(endings["npv"])
        cells = [
            f"{npv:z{spec}} ({percent(chance)})" for npv, chance in zip(endings["npv"], endings["chance"], strict=True)
        ]
        wide = endings.assign(cell=cells).pivot(index="project_id", columns="ending", values="cell")
        self.assets_table(
            "npv_endings",
            values.join(wide, on="project_id", how="inner").sort_values("rnpv", ascending=False),
            {ending: ending[0].upper() + ending[1:] for ending in wide},
            data=endings,
            caption="Each way in which an asset can end: its net present value in {unit}, and its chance.",
            unit=unit,
        )

    def plot_tornado(self, swings: pd.DataFrame, values: pd.DataFrame) -> None:
        """What moves the rNPV of the assets in `values`."""
        valued, single = values.dropna(subset="rnpv"), len(values) == 1
        if swings.empty or self.withheld(len(valued)):
            return
        if not self.may_show(*valued["phase"].value_counts()):  # a stage's bar may be that of a few projects
            swings = swings[~swings["input"].str.startswith("Chance")]
        self.figure(
            "asset_tornado" if single else "tornado",
            money_plots.tornado(swings, values["unit"].iloc[0]),
            data=swings,
            caption="The rNPV of {what} with one input at a time set lower and higher. The steps are round numbers, "
            "and do not say how uncertain each input is.",
            alt="A tornado chart of how far each input moves the rNPV.",
            what=values["asset"].iloc[0] if single else "the portfolio",
        )

    def show_cash_flows(self, lines: pd.DataFrame, as_of: pd.Timestamp) -> None:
        """One asset's cash flows, as a figure and line by line."""
        name, unit = lines["asset"].iloc[0], lines["unit"].iloc[0]
        if lines["kind"].eq("cost").all():
            self.note("{name} has no `peak_sales` or `value`, so these are its costs alone.", name=name)
        lines = lines[lines["amount"] != 0].drop(columns=["kind", "number"])
        if lines.empty:
            return
        years = (
            lines[lines["line"] != "later sales"].groupby("year")[["after_tax", "present_value"]].sum().reset_index()
        )
        self.figure(
            "asset_cash_flows_by_year",
            money_plots.cash_flows(years, unit),
            data=years.assign(unit=unit),
            caption="The cash flows of **{name}**. Each stage's cost stands at its midpoint.",
            alt="Bars of the asset's costs and profits in each year, with their present values.",
            name=name,
        )
        headers = {"line": "Line", "time": "Years ahead", "sales": "Sales", "after_tax": "Cash flow"}
        headers |= {"chance": "Chance", "discount": "Discount", "present_value": "Today"}
        amounts = dict.fromkeys(["Sales", "Cash flow", "Today"], money.spec(lines["present_value"]))
        self.table(
            "asset_cash_flows",
            layouts.named(lines.assign(line=lines["line"].str[0].str.upper() + lines["line"].str[1:]), headers),
            data=lines,
            formats=amounts | {"Years ahead": ".1f", "Chance": ".1%", "Discount": ".3f"},
            caption="The same line by line, after tax, in {unit} from {as_of:%Y-%m-%d}. Cash flow times chance times "
            "discount is what it counts for today, and those add up to **{total}**.",
            unit=unit,
            as_of=as_of,
            total=amount(lines["present_value"].sum(), unit),
        )

    def show_deal(self, shares: pd.DataFrame) -> None:
        """What a licence is worth to each side."""
        unit = shares["unit"].iloc[0]
        headers = {"rnpv": "rNPV", "milestones": "Milestones", "royalties": "Royalties", "seller": "Seller"}
        headers |= {"buyer": "Buyer", "break_even_upfront": "Break-even upfront"}
        self.assets_table(
            "deal",
            shares.sort_values("rnpv", ascending=False),
            headers,
            money=headers,
            caption="Each asset licensed on its own for {upfront} upfront, in {unit} as of today. Milestones and "
            "royalties are expected values before tax, and the two sides' values after it. The buyer gains below the "
            "break-even upfront. Above it, the seller gains by licensing rather than keeping the asset.",
            upfront=amount(shares["upfront"].iloc[0], unit, exact=True),
            unit=unit,
        )
        if shares["royalties"].isna().any():
            self.note("Royalties are levied on sales, so an asset that has a `value` and no `peak_sales` has a dash.")

    def offer_workbook(self, sheets: Mapping[str, pd.DataFrame]) -> None:
        """The valuation with live formulas."""
        if not self.withheld(1):
            self.workbook("valuation_workbook", sheets, caption="Every asset's inputs, cash flows and rNPV:")
