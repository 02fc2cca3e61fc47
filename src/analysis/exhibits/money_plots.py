"""The figures of the chapters on value and funding."""

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from analysis.exhibits import style

GAIN, LOSS, PALE = (style.colour(status) for status in ("succeeded", "failed", "ongoing"))


def values(assets: pd.DataFrame, unit: str) -> Figure:
    """A bar for each asset's rNPV, with its interval."""
    figure, ax = style.canvas(0.9 + 0.26 * len(assets))
    rows = np.arange(len(assets))
    ax.barh(rows, assets["rnpv"], color=np.where(assets["rnpv"] < 0, LOSS, GAIN), alpha=0.75, height=0.65)
    ax.hlines(rows, assets["low"], assets["high"], color=style.INK, linewidth=1.2)
    ax.axvline(0, color=style.MUTED, linewidth=1)
    ax.set(yticks=rows, yticklabels=[style.wrap(name, 44, lines=2) for name in assets["label"]])
    ax.set(ylim=(len(assets) - 0.5, -0.5), xlabel=f"rNPV, {unit}")
    ax.grid(axis="y", visible=False)
    _as_amounts(ax.xaxis)
    return figure


def cash_flows(years: pd.DataFrame, unit: str) -> Figure:
    """An asset's cash flow in each year if it launches, and what that counts for today."""
    figure, ax = style.canvas(2.9)
    ax.bar(years["year"], years["after_tax"], color=PALE, label="If it launches")
    colours = np.where(years["present_value"] < 0, LOSS, GAIN)
    ax.bar(years["year"], years["present_value"], color=colours, width=0.5)
    ax.bar(years["year"].iloc[0], 0, color=GAIN, label="Weighted by its chance, and discounted")
    ax.axhline(0, color=style.MUTED, linewidth=1)
    ax.set(ylabel=f"After tax, {unit}")
    _as_years(ax.xaxis)
    _as_amounts(ax.yaxis)
    style.legend(figure)
    return figure


def futures(bins: pd.DataFrame, rnpv: float, unit: str) -> Figure:
    """How the net present value is spread over the futures, with losses set apart."""
    figure, ax = style.canvas(2.8)
    width, colours = bins["to"] - bins["from"], np.where(bins["from"] < 0, LOSS, GAIN)
    ax.bar(bins["from"], bins["share"], width=width, align="edge", color=colours, alpha=0.75, edgecolor="white", lw=0.4)
    ax.axvline(rnpv, color=style.INK, linewidth=1.2, linestyle="--", label="rNPV, the mean")
    ax.set(xlabel=f"Net present value, {unit}", ylabel="Share of futures")
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    _as_amounts(ax.xaxis)
    style.legend(figure)
    return figure


def tornado(swings: pd.DataFrame, unit: str) -> Figure:
    """Two bars for each input, from the rNPV to where a lower and a higher input take it."""
    figure, ax = style.canvas(1.2 + 0.28 * len(swings))
    rows, rnpv = np.arange(len(swings)), swings["rnpv"].iloc[0]
    for side, colour in (("lower", style.colour("DISCR")), ("higher", GAIN)):
        ax.barh(rows, swings[side] - rnpv, left=rnpv, color=colour, height=0.65, label=f"Input {side}")
    ax.axvline(rnpv, color=style.INK, linewidth=1)
    ax.set(yticks=rows, yticklabels=swings["input"] + ", ±" + swings["step"], xlabel=f"rNPV, {unit}")
    ax.set(ylim=(len(swings) - 0.5, -0.5))
    ax.use_sticky_edges = False
    ax.grid(axis="y", visible=False)
    _as_amounts(ax.xaxis)
    style.legend(figure)
    return figure


def frontier(points: pd.DataFrame, axes: tuple[str, str]) -> Figure:
    """The best gain at each budget, with the plan marked."""
    figure, ax = style.canvas(3.0)
    ax.plot(points["budget"], points["gain"], color=GAIN, marker="o", markersize=3, drawstyle="steps-post")
    chosen = points[points["chosen"]]
    ax.plot(chosen["budget"], chosen["gain"], "D", color=LOSS, markersize=7, label="This plan")
    ax.set(xlabel=axes[0], ylabel=axes[1])
    _as_amounts(ax.xaxis)
    _as_amounts(ax.yaxis)
    style.legend(figure)
    return figure


def spending(years: pd.DataFrame, unit: str) -> Figure:
    """Expected spending in each year, before and after the cuts, under any limits."""
    figure, ax = style.canvas(2.8)
    ax.bar(years["year"], years["all"], color=PALE, label="Everything")
    ax.bar(years["year"], years["funded"], color=GAIN, width=0.5, label="The plan")
    if len(limited := years.dropna(subset="limit")):
        ax.hlines(limited["limit"], limited["year"] - 0.5, limited["year"] + 0.5, color=LOSS, label="Limit")
    ax.set(ylabel=f"Expected spending, {unit}")
    _as_years(ax.xaxis)
    _as_amounts(ax.yaxis)
    style.legend(figure)
    return figure


def launches_by_year(years: pd.DataFrame) -> Figure:
    """Launches in each calendar year, and up to its end."""
    figure, (yearly, total) = style.canvas(2.9, ncols=2)
    yearly.bar(years["year"], years["mean"], color=GAIN, alpha=0.6, label="Mean")
    yearly.vlines(years["year"], years["p10"], years["p90"], color=style.INK, linewidth=1.2, label="P10 to P90")
    total.fill_between(years["year"], years["total_p10"], years["total_p90"], color=GAIN, alpha=0.2, linewidth=0)
    total.plot(years["year"], years["total_mean"], color=GAIN, marker="o", markersize=3)
    for ax, title in ((yearly, "In each year"), (total, "Up to the end of each year")):
        ax.set(title=title, ylabel="Launches")
        _as_years(ax.xaxis, 5)
    style.legend(figure)
    return figure


def launches(years: pd.DataFrame) -> Figure:
    """Launches up to the end of each year, before and after the cuts."""
    figure, ax = style.canvas(2.9)
    for name, label, colour in (("all", "Everything", style.MUTED), ("funded", "The plan", GAIN)):
        if len(part := years[years["projects"] == name]):
            ax.fill_between(part["year"], part["total_p10"], part["total_p90"], color=colour, alpha=0.15, linewidth=0)
            ax.plot(part["year"], part["total_mean"], color=colour, marker="o", markersize=3, label=label)
    ax.set(ylabel="Launches so far")
    _as_years(ax.xaxis)
    style.legend(figure)
    return figure


def _as_amounts(axis: Axis) -> None:
    axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter("{x:,.10g}")


def _as_years(axis: Axis, most: int = 7) -> None:
    axis.set_major_locator(ticker.MaxNLocator(most, integer=True, min_n_ticks=1))
    axis.set_major_formatter("{x:.0f}")
