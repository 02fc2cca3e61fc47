"""The figures that have a shape of their own."""

import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from analysis.exhibits import charts, layouts, style


def ladder(steps: pd.DataFrame) -> Figure:
    """The AUC at each step of the leakage ladder that could be taken. Deliberate mistakes are shaded."""
    taken = steps.dropna(subset="auc").assign(step=layouts.step_names(steps))
    taken = taken.sort_values(
        "step", key=lambda names: names.map(list(layouts.step_names(steps).unique()).index), kind="stable"
    )
    axis = "AUC (0.5 is a coin toss, 1 is perfect)"
    figure = charts.dots(taken, "step", "auc", axis, series="model", rule=0.5, joined=True)
    mistakes, on_splits = (taken.loc[where, "step"].nunique() for where in (taken["mistake"], taken["splits"].notna()))
    for ax in figure.axes:
        ax.axhspan(-0.5, mistakes - 0.5, color=style.colour("failed"), alpha=0.1, linewidth=0)
        ax.axhline(on_splits - 0.5, color=style.MUTED, linewidth=0.8)
    return figure


def scores_by_outcome(bins: pd.DataFrame) -> Figure:
    """For each model and phase, how the scores of true successes and true failures are spread."""
    import seaborn as sns  # slow to import, and few pages need it

    models, phases = list(bins["model"].unique()), list(bins["phase"].unique())
    shape = {"nrows": len(models), "ncols": len(phases)}
    figure, grid = style.canvas(0.9 + 1.3 * len(models), sharex=True, squeeze=False, **shape)
    for (model, phase, outcome), part in bins.groupby(["model", "phase", "outcome"], sort=False):
        ax, look = grid[models.index(model), phases.index(phase)], {"color": style.colour(outcome)}
        edges, label = [*part["score_from"], 1], outcome.capitalize()
        sns.histplot(
            part, x="score_from", weights="share", bins=edges, element="step", alpha=0.4, label=label, ax=ax, **look
        )
        ax.axvline(part["mean"].iloc[0], linewidth=1.2, linestyle="--", **look)
        ax.set(title=f"{model}, phase {phase}", xticks=[0, 0.5, 1], xlabel="", ylabel="")
        ax.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    grid[-1, len(phases) // 2].set_xlabel("Score")
    grid[len(models) // 2, 0].set_ylabel("Share of projects")
    style.legend(figure)
    return figure


def dependence(curves: pd.DataFrame) -> Figure:
    """A row of partial-dependence curves for each phase."""
    phases = curves.groupby("phase")
    shape = {"nrows": len(phases), "ncols": int(phases["feature"].nunique().max())}
    figure, grid = style.canvas(2.1 * len(phases), sharey="row", squeeze=False, **shape)
    for row, (phase, part) in zip(grid, phases, strict=True):
        for ax in row[part["feature"].nunique() :]:
            ax.set_visible(False)
        for ax, (_, curve) in zip(row, part.groupby("feature", sort=False), strict=False):
            if curve["value"].tolist() == [0, 1]:
                ax.vlines(curve["value"], curve["low"], curve["high"], color=style.ACCENT)
                ax.plot(curve["value"], curve["probability"], "o", color=style.ACCENT)
                ax.set(xticks=[0, 1], xticklabels=["no", "yes"], xlim=(-0.6, 1.6))
            else:
                ax.fill_between(curve["value"], curve["low"], curve["high"], color=style.ACCENT, alpha=0.2, linewidth=0)
                ax.plot(curve["value"], curve["probability"], color=style.ACCENT)
                ax.xaxis.set_major_locator(ticker.MaxNLocator(4))
            ax.set_xlabel(style.wrap(curve["label"].iloc[0], 30, lines=2))
        row[0].set(title=f"Phase {phase}", ylabel="Chance of passing")
        row[0].yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    return figure


def engines(pairs: pd.DataFrame) -> Figure:
    """One dot a project: its probability from each engine."""
    figure, ax = style.canvas(3.4)
    ax.plot([0, 1], [0, 1], color=style.MUTED, linewidth=1, linestyle="--")
    ax.scatter(pairs["numba"], pairs["pymc"], s=12, alpha=0.5, color=style.ACCENT, linewidths=0)
    ax.set(xlabel="Phasebook's sampler", ylabel="PyMC-BART", xlim=(0, 1), ylim=(0, 1))
    return figure
