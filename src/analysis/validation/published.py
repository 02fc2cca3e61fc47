"""What Munos, Niederreiter and Riccaboni (2020) report, on their own proprietary data. Nothing here is computed."""

import pandas as pd

from analysis.data.schema import PHASES

_SCORES = {
    ("BART", "auc"): (0.93, 0.96, 0.94),
    ("BART", "bacc"): (0.83, 0.89, 0.86),
    ("BART", "f1"): (0.90, 0.86, 0.90),
    ("DISCR", "auc"): (0.85, 0.88, 0.84),
    ("DISCR", "bacc"): (0.73, 0.78, 0.73),
    ("HIST", "auc"): (0.64, 0.69, 0.79),
    ("HIST", "bacc"): (0.56, 0.60, 0.70),
}
SCORES = pd.DataFrame(
    [(phase, *key, value) for key, values in _SCORES.items() for phase, value in zip(PHASES, values, strict=True)],
    columns=["phase", "model", "metric", "published"],
)
TIME_SERIES_AUC = dict(zip(PHASES, (0.91, 0.96, 0.98), strict=True))
ONGOING = dict(zip(PHASES, (1858, 2372, 559), strict=True))
CHOICES = pd.DataFrame(
    [
        ("BART", "own handling", "none"),
        ("RF", "own handling", "none"),
        ("C5.0-style", "5NN", "none"),
        ("SVM", "5NN", "LASSO"),
        ("PROBIT", "5NN", "RF_SE"),
        ("ANN", "5NN", "RF_SE"),
        ("DT", "own handling", "RF_SE"),
    ],
    columns=["model", "published_missing", "published_selector"],
)


def beside(summary: pd.DataFrame) -> pd.DataFrame:
    """Add the column `published` to a table of `phase`, `model` and `metric`."""
    return summary.merge(SCORES, how="left")
