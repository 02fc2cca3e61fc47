"""A path to launch as a table with one row a project. docs/forecasts.md lists the columns."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.schema import PHASES
from analysis.data.visibility import known
from analysis.forecast import segments, stages
from analysis.forecast.cautions import cautions, describing_columns
from analysis.forecast.path import LaunchPath
from analysis.forecast.scorer import Scorer
from analysis.models.baselines import HistoricalRate

DESCRIPTORS = ("molecule", "company", "indication", "therapeutic_area", "mechanism", *segments.KINDS)
DECIMALS = 6  # beyond any meaning, and short of the last digits, which depend on the order of a sum
BASE_RATE, REVIEW_RATE = "base rate", "review rate"


def listing(path: LaunchPath, paper: NDArray) -> pd.DataFrame:
    """The forecast, with `paper`, each project's chance in its current phase by the paper's method."""
    rows, table, described = path.holdings.rows, path.scorer.table, path.holdings.described
    summary, review = path.summary, path.settings.review_success
    clinical = rows["phase"].isin(PHASES)
    base = {phase: path.scorer.base_rate(phase) for phase in PHASES}
    chances = {
        "p_success": path.model_chance[np.arange(len(path)), path.stage],
        "p_low": summary["p_low"],
        "p_high": summary["p_high"],
        "p_approval": path.chance.prod(axis=1),
        "p_approval_low": summary["p_approval_low"],
        "p_approval_high": summary["p_approval_high"],
        "p_benchmark": np.where(clinical, _historical(path.scorer, rows), review),
        "p_paper": np.where(clinical, paper, review),
    }
    method = rows["phase"].map(path.scorer.bases).mask(path.holdings.unmatched, BASE_RATE).where(clinical, REVIEW_RATE)
    made = {
        "method": method,
        "caution": cautions(table, rows, describing_columns(known(table).rows, list(table.withheld))),
        "trained_on": "simulated data" if table.source.simulated else table.source.name,
        "p_base": rows["phase"].map({phase: rate.mean for phase, rate in base.items()}).fillna(review),
        "n_base": rows["phase"].map({phase: rate.n for phase, rate in base.items()}).astype("Int64"),
    }
    when = {"launch_year": path.launch_year, "as_of": path.as_of, "model_id": path.model_id, "inputs_id": hashes(rows)}
    frame = rows[["project_id", "phase"]].assign(**chances).join(described.filter(DESCRIPTORS))
    frame = frame.assign(**made, **_by_stage(path, "p_{}", path.chance), **_teams_view(path), **when)
    return frame.round(dict.fromkeys(frame.select_dtypes(float), DECIMALS))


def _by_stage(path: LaunchPath, pattern: str, values: NDArray) -> dict[str, NDArray]:
    return dict(zip(stages.columns(pattern), np.where(path.ahead, values, np.nan).T, strict=True))


def _teams_view(path: LaunchPath) -> dict[str, NDArray | pd.Series]:
    """The overrides beside the model's figures, if there are any."""
    if np.isnan(path.overrides).all():
        return {}
    return (
        _by_stage(path, "override_{}", path.overrides)
        | {"override_reason": path.holdings.inputs.reindex(columns=["override_reason"])["override_reason"]}
        | _by_stage(path, "model_{}", path.model_chance)
        | {"model_approval": path.model_chance.prod(axis=1)}
    )


def _historical(scorer: Scorer, rows: pd.DataFrame) -> NDArray:
    in_a_phase = rows.assign(phase=rows["phase"].where(rows["phase"].isin(PHASES), PHASES[-1]))
    return HistoricalRate().fit(scorer.table.rows).predict_proba(in_a_phase)[:, 1]


def hashes(rows: pd.DataFrame) -> pd.Series:
    """Tells a later forecast whether these inputs of a project have changed. The letter keeps it text."""
    hashed = pd.util.hash_pandas_object(rows.drop(columns="project_id", errors="ignore"), index=False)
    return (hashed // 2**24).map("i{:010x}".format)
