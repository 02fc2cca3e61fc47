"""One plot style, and one colour for each model, method and outcome. Importing this module applies the style."""

import io
import re
import textwrap
import warnings
import zlib
from collections.abc import Iterable
from itertools import count
from typing import Any

import matplotlib as mpl
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from analysis.exhibits.layouts import METHODS

WIDTH = 7.6  # inches: the book's text column, so that figures are shown at the size they were drawn
INK, MUTED, GRID = "#1f2933", "#66727f", "#e4e8ec"

# From the colour-blind-safe palettes of Okabe and Ito and of Paul Tol.
MODEL_COLOURS = {
    "BART": "#0072b2",
    "RF": "#009e73",
    "C5.0-style": "#999933",
    "SVM": "#cc79a7",
    "PROBIT": "#56b4e9",
    "ANN": "#882255",
    "DT": "#8c6d31",
    "ENSEMBLE": "#000000",
    "HIST": "#8a8f98",
    "DISCR": "#e69f00",
    "phasebook": "#332288",
    "paper": "#d55e00",
    "literature": "#44aa99",
    "base rate": "#999933",
}
STATUS_COLOURS = {"succeeded": "#0072b2", "failed": "#d55e00", "ongoing": "#b4bac2"}
COLOURS = MODEL_COLOURS | STATUS_COLOURS | {shown: MODEL_COLOURS[name] for name, shown in METHODS.items()}
ACCENT = MODEL_COLOURS["BART"]  # for a figure with one series
_SPARE_COLOURS = ("#aa4499", "#cc6677", "#117733")
_MOST_VECTOR_POINTS = 1500

STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name such as "$5 to $9" is text
    "svg.fonttype": "none",  # the browser sets the text, so it has glyphs for every script
    "svg.hashsalt": "phasebook",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # equally wide, so a layout holds with either
    "font.size": 9,
    "figure.figsize": (WIDTH, 3.2),
    "figure.constrained_layout.use": True,
    "axes.prop_cycle": cycler(color=["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"]),
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], MUTED),
}
mpl.rcParams.update(STYLE)


def colour(name: str) -> str:
    """The colour of a model, method or status. A learner of your own gets a spare one, the same on every page."""
    spare = _SPARE_COLOURS[zlib.crc32(name.encode()) % len(_SPARE_COLOURS)]
    return COLOURS.get(name, spare)


def canvas(height: float = 3.2, **subplots: Any) -> tuple[Figure, Any]:
    """`fig, ax` as wide as the page. Keywords go to `Figure.subplots`."""
    figure = Figure(figsize=(WIDTH, height))
    return figure, figure.subplots(**subplots)


def phase_panels(phases: Iterable[str], height: float = 3.0, **subplots: Any) -> tuple[Figure, dict[str, Axes]]:
    """A figure with one titled panel for each distinct phase, side by side on shared axes unless told otherwise."""
    ordered = sorted(set(phases))
    figure, grid = canvas(height, ncols=len(ordered), squeeze=False, **{"sharex": True, "sharey": True} | subplots)
    panels = dict(zip(ordered, grid.flat, strict=True))
    for phase, ax in panels.items():
        ax.set_title(f"Phase {phase}")
    return figure, panels


def legend(figure: Figure, columns: int = 5) -> None:
    """One legend below all panels, with each label once."""
    entries = {
        label: handle for ax in figure.axes for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if entries:
        figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def wrap(label: object, width: int = 28, lines: int = 3) -> str:
    """Break a long label into at most `lines` lines.

    >>> wrap("Relapsed or refractory multiple myeloma", width=24)
    'Relapsed or refractory\\nmultiple myeloma'
    """
    return textwrap.fill(str(label), width, max_lines=lines, placeholder="…")


def labels(names: Iterable[object], width: int = 28, lines: int = 2) -> list[str]:
    """Wrap each name, on more than `lines` lines where a cut would make two of them read alike.

    >>> labels(["Lung cancer, first line", "Lung cancer, second line"], width=14, lines=1)
    ['Lung cancer,\\nfirst line', 'Lung cancer,\\nsecond line']
    """
    texts = [" ".join(str(name).split()) for name in names]
    tries = ([wrap(text, width, most) for text in texts] for most in count(lines))
    return next(wrapped for wrapped in tries if len(set(wrapped)) >= len(set(texts)))


def pitch(labels: Iterable[str]) -> float:
    """The inches between two rows that keep these labels apart."""
    return 0.05 + 0.16 * max(label.count("\n") + 1 for label in labels)


def to_svg(figure: Figure) -> bytes:
    """The figure as SVG, with crowded layers as pixels so that it stays small."""
    for ax in figure.axes:
        _write_out_log_ticks(ax)
        for layer in ax.collections:
            if max(len(layer.get_offsets()), len(layer.get_paths())) > _MOST_VECTOR_POINTS:  # type: ignore[arg-type]
                layer.set_rasterized(True)
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # Matplotlib's font only measures the text. The browser draws it, and has the glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(buffer, format="svg", dpi=200, bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b" ", buffer.getvalue())  # XML forbids these


def _write_out_log_ticks(ax: Axes) -> None:
    # The default labels of a logarithmic axis are mathtext, which the style turns off.
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(axis.get_major_formatter(), ticker.LogFormatterMathtext):
            axis.set_major_formatter("{x:,.10g}")
        if isinstance(axis.get_minor_formatter(), ticker.LogFormatterMathtext):
            axis.set_minor_formatter(ticker.NullFormatter())
