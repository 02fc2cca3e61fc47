"""Candidate forecasters for the public data, cross-validated on the 2013 cohort as it had turned out by 2018.

Nothing after 2018 is read. Run: python -m benchmarks.forward_design
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis import BartClassifier
from analysis.auc import auc
from analysis.data import cohorts
from analysis.data.pharmaprojects import load_pharmaprojects
from analysis.features.cohort_design import describe_cohorts
from analysis.features.draws import uniform
from analysis.models.phase_model import CohortModel
from analysis.validation.metrics import brier

N_FOLDS = 5
SCHEMES = {"targets": ["mechanism"], "diseases": ["indication"], "both": ["mechanism", "indication"]}


def bart():
    return BartClassifier(n_chains=2, n_burn=200, n_draws=300)


def predict(rows, features, train, test):
    """Each candidate's probabilities for the `test` rows."""
    with_phase = features.join(pd.get_dummies(rows["phase"], dtype=float))
    pooled = bart().fit(with_phase[train], rows.loc[train, "passed"]).predict_proba(with_phase[test])[:, 1]
    found = pd.DataFrame({"BART, phases pooled": pooled}, index=rows.index[test])
    for phase, held in rows[test].groupby("phase"):
        seen = rows[train & (rows["phase"] == phase)]
        model = CohortModel(features.loc[seen.index], seen["passed"].to_numpy(), seen["mechanism"], bart())
        inputs = features.loc[held.index]
        found.loc[held.index, "ridge"] = model.line.predict_proba(model.trees.matrix(inputs))[:, 1]
        found.loc[held.index, "BART"] = model.trees.draws(inputs).mean(axis=0)
        found.loc[held.index, "BART halfway to ridge"] = model.draws(inputs).mean(axis=0)
    return found


def cross_validate(rows, features, columns):
    """A training row shares no fold with the test rows, in any of `columns`."""
    folds = np.column_stack([(uniform(rows[name], 0) * N_FOLDS).astype(int) for name in columns])
    jobs = (
        delayed(predict)(rows, features, (folds != block).all(axis=1), (folds == block).all(axis=1))
        for block in np.unique(folds, axis=0)
    )
    return pd.concat(Parallel(-1)(jobs))


def main():
    table = load_pharmaprojects()
    _, rows, features = describe_cohorts(cohorts.view(table, table.snapshots[-1].known_at), [], "failed", seed=0)
    features = features.dropna(axis="columns", how="all")
    scores = pd.DataFrame(
        {"held out": scheme, "model": model, "phase": phase}
        | {"auc": auc(part["passed"], p[part.index]), "brier": brier(part["passed"], p[part.index])}
        for scheme, columns in SCHEMES.items()
        for model, p in cross_validate(rows, features, columns).items()
        for phase, part in rows.groupby("phase")
    )
    print(scores.pivot_table(["auc", "brier"], ["held out", "model"], "phase", sort=False).round(3).to_string())
    print(scores.groupby("model")[["auc", "brier"]].mean().round(4).to_string())


if __name__ == "__main__":
    main()
