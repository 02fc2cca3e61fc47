"""The figures that have a shape of their own."""

import pandas as pd
from matplotlib import ticker
from matplotlib.figure import Figure

from analysis.exhibits import charts, style


def ladder(steps: pd.DataFrame) -> Figure:
    """The AUC at each step of the leakage ladder that could be taken."""
    taken = steps.dropna(subset="auc").assign(step=steps["step"].str.capitalize())
    axis = "AUC (0.5 is a coin toss, 1 is perfect)"
    return charts.dots(taken, "step", "auc", axis, series="model", rule=0.5, joined=True)


def scores_by_outcome(bins: pd.DataFrame) -> Figure:
    """For each model and phase, how the scores of true successes and true failures are spread."""
    models, phases = bins["model"].unique(), bins["phase"].unique()
    figure, grid = style.canvas(
        0.9 + 1.3 * len(models), nrows=len(models), ncols=len(phases), sharex=True, squeeze=False
    )
    for (model, phase, outcome), part in bins.groupby(["model", "phase", "outcome"], sort=False):
        ax, colour = grid[list(models).index(model), list(phases).index(phase)], style.colour(outcome)
        edges = [*part["score_from"], 1]
        ax.stairs(part["share"], edges, fill=True, alpha=0.45, color=colour, label=outcome.capitalize())
        ax.axvline(part["mean"].iloc[0], color=colour, linewidth=1.2, linestyle="--")
        ax.set(title=f"{model}, phase {phase}", xticks=[0, 0.5, 1])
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


def chains(trace: pd.DataFrame) -> Figure:
    """Each phase's draws, chain after chain in alternating shades."""
    figure, panels = style.phase_panels(trace["phase"], height=2.4, sharey=False)
    for (phase, chain), draws in trace.groupby(["phase", "chain"]):
        colour = style.MUTED if chain % 2 else style.ACCENT
        panels[phase].plot(chain + draws["draw"] / len(draws), draws["probability"], color=colour, linewidth=0.6)
        panels[phase].set_xlabel("Chain")
    figure.axes[0].set_ylabel("Probability")
    return figure


def engines(pairs: pd.DataFrame) -> Figure:
    """One dot a project: its probability from each engine."""
    figure, ax = style.canvas(3.4)
    ax.plot([0, 1], [0, 1], color=style.MUTED, linewidth=1, linestyle="--")
    ax.scatter(pairs["numba"], pairs["pymc"], s=12, alpha=0.5, color=style.ACCENT, linewidths=0)
    ax.set(xlabel="Phasebook's sampler", ylabel="PyMC-BART", xlim=(0, 1), ylim=(0, 1))
    return figure


def rates(by_phase: pd.DataFrame) -> Figure:
    """The pipeline's rates by each method, beside the literature's."""
    rows = by_phase["phase"].where(by_phase["phase"] == "Overall", "Phase " + by_phase["phase"])
    sources = {
        "phasebook": ["rate", "low", "high"],
        "paper": ["paper", "paper_low", "paper_high"],
        "HIST": ["benchmark", "benchmark_low", "benchmark_high"],
        "literature": ["literature", "literature_low", "literature_high"],
    }
    if not (by_phase["method"] == "phasebook").any():
        del sources["phasebook"]
    long = pd.concat(
        by_phase.reindex(columns=columns)
        .set_axis(["rate", "low", "high"], axis="columns")
        .assign(row=rows, source=name)
        for name, columns in sources.items()
    )
    return charts.dots(long, "row", "rate", "Success rate", series="source", percent=True)
