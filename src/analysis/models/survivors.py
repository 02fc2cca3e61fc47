"""Tables that have lost one outcome. A company's own pipeline lists what survived, so it cannot give a rate."""

import pandas as pd

from analysis.data import schema
from analysis.data.schema import PHASES
from analysis.data.table import ProjectTable

# Published studies have 29% to 71% of projects fail in each phase. These are far below any of them.
LEAST_IN_A_PHASE, LEAST_IN_ALL = 0.1, 0.2
LEAST_PASSED = 0.02
FEW = 10  # fewer outcomes than this can all be alike by chance
PLAINLY_KEPT, PLAINLY_KEPT_SHARE = 15, 0.29  # a phase with so many failures has kept them, whatever the others did


def one_sided(table: ProjectTable) -> dict[str, str]:
    """The phases whose outcomes are too one-sided to be a fair sample, each with what its counts say."""
    passed = {phase: schema.outcomes(rows) for phase in PHASES if len(rows := table.decided(phase))}
    failures, decided = sum((p == 0).sum() for p in passed.values()), sum(map(len, passed.values()))
    survivors = len(passed) > 1 and failures < LEAST_IN_ALL * decided
    fair = any(map(_keeps_failures, passed.values()))
    return {
        phase: f"{p.sum():,} passed and {(p == 0).sum():,} failed"
        for phase, p in passed.items()
        if (survivors and not _keeps_failures(p)) or (_is_lopsided(p) and (len(p) >= FEW or not fair))
    }


def _is_lopsided(passed: pd.Series) -> bool:
    return not LEAST_PASSED <= passed.mean() <= 1 - LEAST_IN_A_PHASE


def _keeps_failures(passed: pd.Series) -> bool:
    return (passed == 0).sum() >= max(PLAINLY_KEPT, PLAINLY_KEPT_SHARE * len(passed))
