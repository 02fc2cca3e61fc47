"""A ridge logistic score, which steadies BART where outcomes come in clusters."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline

from analysis.features.draws import uniform
from analysis.features.scaling import make_scaler

PENALTIES = (1000.0, 300.0, 100.0, 30.0, 10.0)
N_FOLDS = 5


def fit_linear_score(features: NDArray, passed: NDArray, groups: pd.Series) -> Pipeline:
    """The ridge model whose penalty best predicts whole held-out `groups`. A blank counts as the feature's mean."""
    prepare = make_pipeline(SimpleImputer(keep_empty_features=True), make_scaler()).fit(features)
    matrix, folds = prepare.transform(features), (uniform(groups, 0) * N_FOLDS).astype(int)

    def error(model: LogisticRegression) -> float:
        held_out = cross_val_predict(model, matrix, passed, cv=PredefinedSplit(folds), method="predict_proba")
        return float(brier_score_loss(passed, held_out[:, 1]))

    models = [LogisticRegression(alpha=penalty, max_iter=500) for penalty in PENALTIES]
    testable = all(len(np.unique(passed[folds != fold])) == 2 for fold in range(N_FOLDS))
    return make_pipeline(prepare, (min(models, key=error) if testable else models[0]).fit(matrix, passed))
