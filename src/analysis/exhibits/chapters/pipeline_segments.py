"""The exhibits of the `pipeline` chapter that divide it up: by attribute, by area and by kind of product."""

import pandas as pd

from analysis.exhibits import charts, layouts
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline

MOST_ROWS, MOST_COLUMNS = 40, 14  # that a figure can hold


class SegmentsPage(Page):
    def show_uplifts(self, uplifts: pd.DataFrame, method: str) -> None:
        """Each method's uplifts as a figure, and those of `method` as numbers."""
        axis, marks = "Percentage points above the phase", {"published": "Published"}
        self.figure(
            "uplifts",
            charts.dots(uplifts, "label", "points", axis, series="method", rule=0, marks=marks),
            data=uplifts,
            caption="Uplifts by each method, with 95% intervals, beside those published for the paper's own data.",
            alt="The uplift of each yes/no attribute in each phase.",
        )
        ours = uplifts[uplifts["method"] == method]
        cells = layouts.interval(ours, "points", "+.1f") + ours["n"].map(" n={:,}".format)
        self.table(
            "uplift_sizes",
            layouts.by_phase(ours, {"label": "Attribute"}, cells),
            data=ours,
            caption="The forecast's uplifts in percentage points, with the number of on-going projects that have the "
            "attribute.",
        )

    def plot_grid(self, cells: pd.DataFrame, columns: tuple[str, ...]) -> None:
        """Area by kind of product."""
        if len(columns) < 2:
            self.note("The grid needs both a `therapeutic_area` and a `product_type` column.")
            return
        area, kind = columns
        shown, left_out = _commonest(cells, {area: MOST_ROWS, kind: MOST_COLUMNS})
        self.figure(
            "segments",
            charts.heatmap(shown.sort_values([area, kind]), area, kind, "rate", ".0%"),
            data=cells,
            caption="The mean forecast by area and {kind}. Darker is higher. A figure in brackets rests on under 20 "
            "projects. {left_out} The CSV has counts and intervals.",
            alt="A grid of forecast success rates by area and {kind}, for each phase.",
            kind=self.study.table.label(kind).lower(),
            left_out=left_out,
        )

    def plot_rates_by(self, column: str, cells: pd.DataFrame) -> None:
        """One of the two alone."""
        shown, left_out = _commonest(cells.sort_values(column, kind="stable"), {column: MOST_ROWS})
        shown = shown.assign(solid=shown["rate"].mask(shown["thin"]), few=shown["rate"].where(shown["thin"]))
        self.figure(
            f"rates_by_{column}",
            charts.dots(shown, column, "solid", "Chance of passing", marks={"few": "Under 20 projects"}, percent=True),
            data=cells,
            caption="The mean forecast by {name}, with 95% intervals. {left_out}",
            alt="Forecast success rates by {name}, in each phase.",
            name=self.study.table.label(column).lower(),
            left_out=left_out,
        )


def _commonest(cells: pd.DataFrame, limits: dict[str, int]) -> tuple[pd.DataFrame, str]:
    """The cells with the commonest values of each column, and a sentence on any others."""
    sizes = {name: cells.groupby(name)["n"].sum().sort_values(ascending=False, kind="stable") for name in limits}
    rare = {name: sizes[name].index[limit:] for name, limit in limits.items()}
    shown = cells[~pd.DataFrame({name: cells[name].isin(rare[name]) for name in rare}).any(axis="columns")]
    n = sum(map(len, rare.values()))
    return shown, inline("The {n:,} rarest values are in the CSV alone.", n=n) if n else ""
