"""From the base rate to each project's forecast, in steps that add up."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data import schema
from analysis.data.schema import PHASES
from analysis.features.design import source_column
from analysis.forecast.contributions import contributions
from analysis.forecast.path import LaunchPath

N_SHOWN = 6
SMALLEST = 0.05  # points
N_PEERS = 2000  # enough for a median
TYPICAL, BLANKS, REST = "A typical running project", "What is left blank", "All else"
COLUMNS = ["position", "column", "label", "value", "points"]


def waterfalls(path: LaunchPath, peers: pd.DataFrame) -> pd.DataFrame:
    """For the ranked project at each `position`, steps whose `points` lead from the base rate to the model's chance.

    The first step is to a typical project, which has the median of each input among the `peers` in its phase. Then come
    the columns that move it most, each with its `label` and the project's `value`, and last its blanks and all else.
    """
    found = [
        _steps(path, phase, at, peers[peers["phase"] == phase])
        for number, phase in enumerate(PHASES)
        if len(at := np.flatnonzero(path.ranked & (path.stage == number)))
    ]
    steps = pd.concat(found) if found else pd.DataFrame(columns=COLUMNS).astype({"position": int, "points": float})
    return steps[COLUMNS].sort_values("position", kind="stable", ignore_index=True)


def _steps(path: LaunchPath, phase: str, at: NDArray, peers: pd.DataFrame) -> pd.DataFrame:
    scorer, inputs = path.scorer, path.scorer.inputs(path.rows.iloc[at]).set_axis(at)
    peers = scorer.inputs(peers[:: len(peers) // N_PEERS + 1]) if len(peers) else inputs
    typical = peers.quantile(0.5, interpolation="lower").where(peers.notna().mean() >= 0.5)
    points = 100 * contributions(lambda mixed: scorer.mean_chance(mixed, phase), inputs, typical)
    # Blanks make one step, or they would crowd out the little that a short list says.
    blank = path.rows.iloc[at].isna().reindex(columns=points.columns, fill_value=False)
    blanks, points = points.where(blank).sum(axis="columns"), points.mask(blank, 0)
    blanks = blanks[blanks.abs() >= SMALLEST]
    moves = points.rename_axis(index="position", columns="column").stack().rename("points").reset_index()
    moves = moves[moves["points"].abs() >= SMALLEST].sort_values("points", key=abs, ascending=False, kind="stable")
    moves = moves.groupby("position").head(N_SHOWN)
    values = pd.Series(None, moves.index, "str")
    for column, part in moves.groupby("column")["position"]:
        values[part.index] = _values(path, inputs, str(column))[part].to_numpy()
    usual = 100 * scorer.mean_chance(typical.to_frame().T, phase)[0]
    own = pd.Series(100 * path.model_chance[at, PHASES.index(phase)], at)
    rest = (own - usual).sub(moves.groupby("position")["points"].sum(), fill_value=0).sub(blanks, fill_value=0)
    return pd.concat(
        [
            pd.DataFrame({"position": at, "label": TYPICAL, "points": usual - 100 * scorer.base_rate(phase).mean}),
            moves.assign(label=moves["column"].map({c: scorer.table.label(c) for c in points}), value=values),
            pd.DataFrame({"position": blanks.index, "label": BLANKS, "points": blanks.to_numpy()}),
            pd.DataFrame({"position": rest.index, "label": REST, "points": rest.to_numpy()}),
        ]
    )


def _values(path: LaunchPath, inputs: pd.DataFrame, column: str) -> pd.Series:
    """A column's values in words. One that the model derives is its own input."""
    values = path.rows[column] if column in path.rows else inputs.loc[:, inputs.columns.map(source_column) == column]
    values = values.iloc[:, 0] if isinstance(values, pd.DataFrame) else values
    return values.astype(object).map({value: _spell(value) for value in values.dropna().unique()}).fillna("not given")


def _spell(value: object) -> str:
    if isinstance(value, float | np.floating):
        size = abs(float(value))
        return schema.spell(round(float(value), 0 if size >= 100 else 1 if size >= 1 else 2))
    return schema.spell(value)
