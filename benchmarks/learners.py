"""Each learner's default on a reference matrix, then one repeat of the comparison against the same on stock parts.

Run: python -m benchmarks.learners phase2.npz
"""

import time
from dataclasses import replace

from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import KNNImputer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from analysis import Study
from analysis.auc import auc
from analysis.features.missing import NeighbourImputer
from analysis.features.scaling import make_scaler
from analysis.models.learners import ENSEMBLE, bart, base_learners
from analysis.validation.workbench import NEIGHBOURS, OWN, Recipe, Workbench
from benchmarks.tools import reference_matrix, show


class StockWorkbench(Workbench):
    """Imputes with scikit-learn, afresh for each learner."""

    def matrices(self, recipe):
        if recipe.missing == OWN:
            return super().matrices(recipe)
        if recipe not in self.__dict__.setdefault("own", {}):
            imputer = make_pipeline(make_scaler(), KNNImputer()).fit(self.frames[0])
            self.own[recipe] = [imputer.transform(frame) for frame in self.frames]
        return self.own[recipe]


def stock_learners():
    ours = base_learners()
    return ours | {
        "BART": bart("pymc"),
        "RF": replace(ours["RF"], estimator=RandomForestClassifier(500), tuning=None),
        "SVM": replace(ours["SVM"], estimator=CalibratedClassifierCV(SVC(), ensemble=False), tuning=None),
    }


def one_repeat(study, workbench, learners):
    """Seconds for all eight learners in all phases, with the paper's choices of missing-value method and ensemble."""
    recipes = [Recipe(one, OWN if name in ("BART", "RF", "DT") else NEIGHBOURS) for name, one in learners.items()]
    started = time.process_time()
    for split in study.comparison.splits(1):
        bench = workbench(study.table, split)
        for recipe in [*recipes, Recipe(ENSEMBLE, members=tuple(recipes[:3]))]:
            bench.predict(recipe)
    return time.process_time() - started


def main():
    X, y, new, passed = reference_matrix()
    imputer, scores = NeighbourImputer().fit(X), []
    for name, learner in base_learners().items():
        train, test = (X, new) if learner.handles_missing else map(imputer.transform, (X, new))
        scores.append(
            {"learner": name, "AUC": auc(passed, learner.build("", 0).fit(train, y).predict_proba(test)[:, 1])}
        )
    show(scores)

    bart("pymc").build("", 0).set_params(n_burn=1, n_draws=1).fit(X[:100], y[:100])  # compiled code is not timed
    study = Study()
    one_repeat(study, Workbench, base_learners())
    ours, stock = one_repeat(study, Workbench, base_learners()), one_repeat(study, StockWorkbench, stock_learners())
    show([{"ours, seconds": ours, "stock parts, seconds": stock, "ratio": stock / ours}])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
