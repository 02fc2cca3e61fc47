"""The decided projects that have most in common with each on-going one."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from analysis.data.schema import FILED, PHASES
from analysis.data.table import ProjectTable
from analysis.features.membership import membership

N_PRECEDENTS = 5
# What it counts to share each column. These are round weights for ordering examples, and no model.
CLOSE = {"molecule": 4.0, "indication": 4.0, "mechanism": 3.0}  # a precedent shares at least one of these
LOOSE = {"company": 1.0, "market": 1.0, "product_type": 1.0, "target_class": 0.5, "therapeutic_area": 0.5}
_IMPLIED = ("market", "therapeutic_area")  # by the indication
_BLOCK = 1024  # projects at a time, which bounds the memory


def precedents(table: ProjectTable, rows: pd.DataFrame) -> pd.DataFrame:
    """For the row at each `position`, the nearest that passed or failed its phase; among equals, the latest.

    `row` is a precedent's position in the table. `shares` names what the two have in common, and `similarity` is the
    weight of that, as a share of all that could be compared. A filed project is compared with phase III.
    """
    weights = {name: weight for name, weight in (CLOSE | LOOSE).items() if name in table.columns and name in rows}
    found = [pd.DataFrame(np.empty((0, 3), dtype=int), columns=["position", "row", "bits"])]
    for phase in PHASES:
        decided = table.decided(phase).sort_values("outcome_date", ascending=False, kind="stable")
        here = rows.reset_index(drop=True).loc[lambda r, phase=phase: r["phase"].replace(FILED, PHASES[-1]) == phase]
        if len(decided) and len(here):
            found += _nearest(here, decided, weights)
    pairs = pd.concat(found).sort_values("position", kind="stable", ignore_index=True)
    bits = pairs.pop("bits")
    held = {n: [name for place, name in enumerate(weights) if n >> place & 1] for n in bits.unique()}
    said = {
        n: [name for name in names if name not in _IMPLIED or "indication" not in names] for n, names in held.items()
    }
    shares = {n: ", ".join(table.label(name).lower() for name in names) for n, names in said.items()}
    similarity = {n: sum(weights[name] for name in names) / sum(weights.values()) for n, names in held.items()}
    return pairs.assign(shares=bits.map(shares).astype("str"), similarity=bits.map(similarity).astype(float))


def _nearest(rows: pd.DataFrame, decided: pd.DataFrame, weights: dict[str, float]) -> list[pd.DataFrame]:
    """What a pair shares is one bit a column. Only pairs with something close in common are ever formed."""
    bit = {name: 1 << place for place, name in enumerate(weights)}
    score = (np.arange(1 << len(bit))[:, None] & list(bit.values()) > 0) @ np.array(list(weights.values()))
    close = {name: _members(rows[name], decided[name]) for name in bit if name in CLOSE}
    loose = {name: _codes(rows[name], decided[name]) for name in bit if name in LOOSE}
    own_id, other_id = _codes(rows["project_id"], decided["project_id"])
    found = []
    for start in range(0, len(rows) if close else 0, _BLOCK):
        shared = [(own[start : start + _BLOCK] @ other.T > 0) * bit[name] for name, (own, other) in close.items()]
        pairs = sum(shared[1:], shared[0]).tocoo()
        one, two = start + pairs.row, pairs.col
        bits = pairs.data + sum(bit[name] * (own[one] == other[two]) for name, (own, other) in loose.items())
        best = np.lexsort((two, -score[bits], one))
        best = best[own_id[one[best]] != other_id[two[best]]]
        best = best[np.arange(len(best)) - np.searchsorted(one[best], one[best]) < N_PRECEDENTS]
        found.append(
            pd.DataFrame({"position": rows.index[one[best]], "row": decided.index[two[best]], "bits": bits[best]})
        )
    return found


def _members(own: pd.Series, other: pd.Series) -> tuple[sparse.csr_array, sparse.csr_array]:
    theirs, values = membership(other.astype("str"))
    return membership(own.astype("str"), values)[0], theirs


def _codes(own: pd.Series, other: pd.Series) -> tuple[NDArray, NDArray]:
    """Numbers that are equal where the values are. A blank equals nothing."""
    codes, values = pd.factorize(other)
    return values.get_indexer(own), np.where(codes < 0, -2, codes)
