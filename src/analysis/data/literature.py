"""The phase success rates that the literature has published."""

import numpy as np
import pandas as pd

from analysis.data.labels import Phase3End
from analysis.data.schema import PHASES

OVERALL = "Overall"

# The first four as tabled by Wong, Siah and Lo (2019), the last from Informa's summary. Rates to filing, and the last
# study's rates for phases I and III, are second-hand. The rows multiply out to their studies' published overall rates,
# except Wong's (22.8% against 13.8%). It counts paths and not transitions, so it is shown but not averaged.
STUDIES = pd.DataFrame(
    [
        ("DiMasi et al. 2010", 0.710, 0.450, np.nan, 0.600, 1316, "drugs", True),
        ("Hay et al. 2014", 0.645, 0.324, 0.601, 0.500, 5820, "drugs", True),
        ("Thomas et al. (BIO) 2016", 0.632, 0.307, 0.581, 0.496, 9985, "transitions", True),
        ("Wong, Siah and Lo 2019", 0.664, 0.583, np.nan, 0.590, 15102, "drugs", False),
        ("BIO, Informa and QLS 2021", 0.520, 0.289, 0.578, 0.524, 12728, "transitions", True),
    ],
    columns=["study", "I", "II", "III_to_filing", "III_to_approval", "size", "unit", "averaged"],
)


def literature_rates(phase3_ends_at: Phase3End) -> pd.DataFrame:
    """For each phase and overall: the studies' `mean`, weighted by size, and a phase's `lowest` and `highest`."""
    studies = STUDIES[STUDIES["averaged"]]
    rates = studies.rename(columns={f"III_to_{phase3_ends_at}": "III"})[list(PHASES)]
    mean = rates.mul(studies["size"], axis=0).sum() / rates.notna().mul(studies["size"], axis=0).sum()
    mean[OVERALL] = mean.prod()
    return pd.DataFrame({"mean": mean, "lowest": rates.min(), "highest": rates.max()}, mean.index).rename_axis("phase")
