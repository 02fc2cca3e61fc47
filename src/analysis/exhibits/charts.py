"""The kinds of chart that the chapters share. Each takes a tidy frame, and draws a panel for each `phase` in it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.exhibits import style
from analysis.exhibits.text import show

MARKERS = "osD^vP*X"  # series differ in shape as well as in colour
_SLANTED: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}


def dots(
    frame: pd.DataFrame,
    rows: str,
    value: str,
    axis: str,
    *,
    series: str | None = None,
    bounds: tuple[str, str] = ("low", "high"),
    marks: Mapping[str, str] | None = None,
    rule: float | None = None,
    joined: bool = False,
    percent: bool = False,
) -> Figure:
    """A dot with its interval for each of `rows`, from the top down. Without `phase`, there is one panel.

    Args:
        axis: The label under the values.
        series: A column whose values each get a dot of their own in every row.
        marks: A column and its name in the legend, drawn as a hollow mark to compare with.
        rule: Where to draw a line of reference.
        joined: Connect each series' dots.
    """
    labels = list(frame[rows].unique())
    names = list(frame[series].unique()) if series else [""]
    wrapped = style.labels(labels, 32)
    pitch = max(0.26, 0.11 * len(names) + 0.06, style.pitch(wrapped))
    figure, panels = _panels(frame, height=1.1 + pitch * len(labels) + 0.3 * bool(series or marks))
    for part, ax in panels:
        for number, name in enumerate(names):
            points = part[part[series] == name] if series else part
            shift = (number - (len(names) - 1) / 2) * 0.7 / (len(names) + 1)
            y = points[rows].map(labels.index).to_numpy() + shift
            colours = [style.colour(name) if series else style.COLOURS.get(row, style.ACCENT) for row in points[rows]]
            if bounds[0] in points:
                ax.hlines(y, points[bounds[0]], points[bounds[1]], colors=colours, linewidth=1.4)
            if joined:
                taken = points[value].notna().to_numpy()
                ax.plot(points[value][taken], y[taken], color=style.colour(name), alpha=0.3, linewidth=1)
            ax.scatter(
                points[value], y, c=colours or None, marker=MARKERS[number % len(MARKERS)], s=26, label=name, zorder=3
            )
            for (column, label), marker in zip((marks or {}).items(), "Ds", strict=False):
                if points[column].notna().any():
                    ax.scatter(
                        points[column], y, s=26, marker=marker, facecolors="none", edgecolors=style.INK, label=label
                    )
        if rule is not None:
            ax.axvline(rule, color=style.MUTED, linewidth=1, linestyle="--")
        ax.set(yticks=range(len(labels)), yticklabels=wrapped, ylim=(len(labels) - 0.5, -0.5))
        ax.tick_params(axis="y", length=0)
        ax.xaxis.set_major_locator(ticker.MaxNLocator(4 if len(panels) > 1 else 8, steps=[1, 2, 5, 10]))
        if percent:
            ax.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    panels[len(panels) // 2][1].set_xlabel(axis)
    style.legend(figure)
    return figure


def curves(frame: pd.DataFrame, x: str, y: str, series: str, axes: tuple[str, str], *, points: bool = False) -> Figure:
    """A line for each of `series` on the unit square, beside the diagonal. With `points`, also each one's interval."""
    figure, panels = _panels(frame, height=3.4)
    for part, ax in panels:
        ax.plot([0, 1], [0, 1], color=style.MUTED, linewidth=1, linestyle="--")
        for name, line in part.groupby(series, sort=False):
            colour = style.colour(name)
            ax.plot(
                line[x], line[y], color=colour, label=name, linewidth=1.3, marker="o" if points else "", markersize=3
            )
            if points:
                ax.vlines(line[x], line["low"], line["high"], color=colour, linewidth=0.8, alpha=0.45)
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], aspect="equal")
    panels[len(panels) // 2][1].set_xlabel(axes[0])
    panels[0][1].set_ylabel(axes[1])
    style.legend(figure)
    return figure


def over_time(frame: pd.DataFrame, metric: str, axis: str) -> Figure:
    """Each model's `metric` by `period`, and at the right its `random_` result."""
    periods = sorted(frame["period"].unique())
    figure, panels = _panels(frame, height=3.6)
    for part, ax in panels:
        for number, (name, line) in enumerate(part.groupby("model", sort=False)):
            look: dict[str, Any] = {
                "color": style.colour(name),
                "marker": MARKERS[number % len(MARKERS)],
                "markersize": 4,
            }
            ax.plot(line["period"].map(periods.index), line[metric], label=name, linewidth=1.2, **look)
            ax.plot(len(periods), line[f"random_{metric}"].iloc[0], **look)
        ax.axvline(len(periods) - 0.5, color=style.MUTED, linewidth=0.8)
        ax.set_xticks(range(len(periods) + 1), [*periods, "random splits"], **_SLANTED)
        ax.set_xlim(-0.5, len(periods) + 0.5)
    panels[0][1].set_ylabel(axis)
    style.legend(figure, columns=7)
    return figure


def ranked_bars(frame: pd.DataFrame, value: str, axis: str, top: int) -> Figure:
    """Each phase's `top` rows by `label`, as shares, one panel under the other."""
    phases = frame.groupby("phase").head(top).groupby("phase")
    labels = {phase: style.labels(part["label"], 70, lines=1) for phase, part in phases}
    heights = [0.4 + top * style.pitch(texts) for texts in labels.values()]
    figure, grid = style.canvas(
        0.5 + sum(heights), nrows=len(phases), sharex=True, squeeze=False, height_ratios=heights
    )
    for ax, (phase, part) in zip(grid.flat, phases, strict=True):
        ax.bar_label(ax.barh(range(len(part)), part[value], color=style.ACCENT), fmt="{:.1%}", padding=3, size=8)
        ax.set_yticks(range(len(part)), labels[phase])
        ax.set(title=f"Phase {phase}", ylim=(top - 0.4, -0.6))
        ax.margins(x=0.14)
        ax.grid(axis="y", visible=False)
        ax.xaxis.set_major_locator(ticker.MaxNLocator(5))
        ax.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    grid.flat[-1].set_xlabel(axis)
    return figure


def heatmap(frame: pd.DataFrame, rows: str, columns: str, value: str, spec: str) -> Figure:
    """Each cell's value, written on a shade that darkens with it. A `thin` cell is unshaded and in brackets."""
    import seaborn as sns  # slow to import, and few pages need it

    low, spread = frame[value].min(), frame[value].max() - frame[value].min() or 1
    thin, texts = frame.get("thin", pd.Series(False, frame.index)), frame[value].map(lambda v: show(v, spec))
    cells = frame.assign(shade=frame[value].mask(thin, low - spread), text=texts.mask(thin, "(" + texts + ")"))
    phases, across = cells.groupby("phase"), frame[columns].unique()
    labels = {phase: style.labels(part[rows].unique(), 36, lines=1) for phase, part in phases}
    heights = [len(texts) * style.pitch(texts) for texts in labels.values()]
    figure, grid = style.canvas(
        0.9 + 0.3 * len(phases) + sum(heights), nrows=len(phases), squeeze=False, height_ratios=heights
    )
    for ax, (phase, part) in zip(grid.flat, phases, strict=True):
        wide = part.pivot(index=rows, columns=columns).reindex(part[rows].unique())
        sns.heatmap(
            wide["shade"].reindex(columns=across).astype(float),
            annot=wide["text"].reindex(columns=across),
            fmt="",
            annot_kws={"size": 8, "color": style.INK, "in_layout": False},
            cmap=colormaps["Blues"].with_extremes(under="white"),
            vmin=low - spread / 10,
            vmax=low + 2 * spread,  # only the light half, so that the text stays legible
            linewidths=1,
            cbar=False,
            xticklabels=False,
            yticklabels=False,
            ax=ax,
        )
        ax.set_yticks(np.arange(len(wide)) + 0.5, labels[phase])
        ax.set(title=f"Phase {phase}", xlabel="", ylabel="")
        ax.tick_params(length=0)
        ax.grid(visible=False)
    grid.flat[-1].set_xticks(np.arange(len(across)) + 0.5, style.labels(across, 18), **_SLANTED)
    return figure


def _panels(frame: pd.DataFrame, height: float) -> tuple[Figure, list[tuple[pd.DataFrame, Axes]]]:
    """A figure, and each panel with its part of the frame."""
    if "phase" not in frame:
        figure, ax = style.canvas(height)
        return figure, [(frame, ax)]
    figure, panels = style.phase_panels(frame["phase"], height)
    return figure, [(frame[frame["phase"] == phase], ax) for phase, ax in panels.items()]
