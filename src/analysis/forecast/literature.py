"""Published figures to set beside a forecast: the literature's rates, and the paper's results for its pipeline."""

import pandas as pd

from analysis.data.literature import STUDIES, literature_rates

__all__ = ["PAPER_IMPUTED_BACC", "PAPER_PIPELINE", "PAPER_UPLIFTS", "STUDIES", "literature_rates"]

PAPER_PIPELINE = {"completion": 0.159, "literature": 0.147, "approvals_change": 0.082, "cost_change": -0.039}

PAPER_IMPUTED_BACC = (0.76, 0.81, 0.78)
PAPER_UPLIFTS = pd.DataFrame(
    [
        (attribute, phase, points)
        for attribute, uplifts in {
            "orphan": (27, 7),
            "expedited": (21, 14),
            "mechanism:elsewhere": (17, 13),
            "molecule:elsewhere": (22, 22),
            "cost:high": (14, 3),
        }.items()
        for phase, points in zip(("II", "III"), uplifts, strict=True)
    ],
    columns=["attribute", "phase", "published"],
)
