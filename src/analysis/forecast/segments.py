"""The forecast by attribute and by segment: the paper's exhibits 8, 9, 25 and 26."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data import schema
from analysis.data.table import ProjectTable
from analysis.errors import UnsupportedError
from analysis.features.names import feature_label
from analysis.features.track_records import ELSEWHERE, TrackRecords
from analysis.forecast.intervals import summary
from analysis.forecast.literature import PAPER_UPLIFTS
from analysis.forecast.path import LaunchPath

THIN = 20  # a mean of fewer projects describes those projects, not their kind
HIGH_COST = "cost:high"
KINDS = ("product_type", "target_class")  # the first that the table has is crossed with the area


def attributes(path: LaunchPath) -> pd.DataFrame:
    """Which rows have each yes/no attribute, as 1, 0 or NaN: the paper's five where they exist, then all others."""
    table, rows = path.scorer.table, path.holdings.described
    held = rows[schema.feature_columns(rows)].select_dtypes("boolean").astype(float)
    known = table.rows.filter(["project_id", "phase", "status", "indication", *ELSEWHERE])
    held = held.join(TrackRecords().fit(known).transform(rows).filter(like=":elsewhere"))
    if (costs := pd.Series(path.own_costs[np.arange(len(path)), path.stage])).notna().any():
        held[HIGH_COST] = (costs > costs.groupby(rows["phase"]).transform("median")).astype(float).where(costs.notna())
    first = [name for name in PAPER_UPLIFTS["attribute"].unique() if name in held]
    return held[first + [name for name in held if name not in first]]


def attribute_label(table: ProjectTable, attribute: str) -> str:
    return "Trial cost above the median" if attribute == HIGH_COST else feature_label(table, attribute)


def uplifts(held: pd.DataFrame, phases: pd.Series, draws: NDArray) -> pd.DataFrame:
    """By how many points the mean forecast of the `n` rows with an attribute exceeds that of their whole phase."""
    found = []
    for phase in sorted(set(phases)):
        here = (phases == phase).to_numpy()
        average = draws.mean(axis=1, where=here, dtype=float)
        for attribute, values in held.items():
            having = here & (values == 1).to_numpy()
            if 0 < (n := int(having.sum())) < here.sum():
                points = 100 * (draws[:, having].mean(axis=1, dtype=float) - average)
                found.append({"attribute": attribute, "phase": phase, "n": n} | summary(points, "points"))
    if not found:
        raise UnsupportedError("No yes/no attribute tells the on-going projects of a phase apart.")
    return pd.DataFrame(found).assign(thin=lambda frame: frame["n"] < THIN).merge(PAPER_UPLIFTS, how="left")


def segment_columns(rows: pd.DataFrame) -> list[str]:
    """The area and the kind of product, as far as these rows have them."""
    present = [name for name in ("therapeutic_area", *KINDS) if name in rows and rows[name].notna().any()]
    return [name for name in present if name not in KINDS] + [name for name in present if name in KINDS][:1]


def segment_rates(rows: pd.DataFrame, draws: NDArray, by: Sequence[str]) -> pd.DataFrame:
    """The mean forecast in each phase for each combination of the values of `by`.

    A row with several values counts under each.
    """
    cells = rows[["phase"]].reset_index(drop=True)
    for name in by:
        cells = cells.join(schema.members(rows[name].reset_index(drop=True)), how="inner")
    if cells.empty:
        raise UnsupportedError("No on-going project has both a therapeutic area and a kind of product.")
    return pd.DataFrame(
        dict(zip(["phase", *by], key, strict=True))
        | {"n": len(cell), "thin": len(cell) < THIN}
        | summary(draws[:, cell.index].mean(axis=1, dtype=float), "rate")
        for key, cell in cells.groupby(["phase", *by])
    )
