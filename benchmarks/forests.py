"""The forest and the boosted trees against scikit-learn's with the same settings: AUC, and processor time.

Run: python -m benchmarks.forests
"""

import time

import pandas as pd
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from analysis import Study
from analysis.auc import auc
from analysis.data import schema
from analysis.data.simulator import simulate
from analysis.models.forests import BoostedTrees, RandomForest
from analysis.validation.splits import Split
from analysis.validation.workbench import Workbench
from benchmarks.tools import show

SPLITS = {"I": 8, "II": 8, "III": 60}  # phase III is small, and its AUC is noisy


def learners(seed):
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=8, min_samples_leaf=10, max_features=0.3)
    blanks = SimpleImputer(strategy="constant", fill_value=-1e30, keep_empty_features=True)  # AdaBoost refuses NaN
    forest = RandomForestClassifier(150, min_samples_leaf=3, max_samples=0.6, max_features=6, random_state=seed)
    return {
        ("RF", "ours"): RandomForest(random_state=seed),
        ("RF", "stock"): forest,
        ("C5.0-style", "ours"): BoostedTrees(random_state=seed),
        ("C5.0-style", "stock"): make_pipeline(blanks, AdaBoostClassifier(tree, learning_rate=0.2, random_state=seed)),
    }


def scores(study):
    for split in (Split(study.comparison.protocol, phase, n) for phase in SPLITS for n in range(SPLITS[phase])):
        bench = Workbench(study.table, split)
        training, validation = (frame.to_numpy() for frame in bench.frames)
        for (name, whose), learner in learners(split.repeat).items():
            started = time.process_time()
            chances = learner.fit(training, bench.passed).predict_proba(validation)[:, 1]
            seconds, area = time.process_time() - started, auc(schema.outcomes(bench.sides.validation), chances)
            yield study.table.source.name, split.phase, name, whose, area, seconds


if __name__ == "__main__":
    RandomForest().fit([[0], [1]], [0, 1]).predict([[0]])  # compiling is not timed
    found = [row for data in (simulate(seed=101).table, "pharmaprojects") for row in scores(Study(data, seed=101))]
    found = pd.DataFrame(found, columns=["table", "phase", "learner", "whose", "auc", "seconds"])
    means = found.pivot_table(["auc", "seconds"], ["learner", "table", "phase"], "whose")
    gap, ratio = means["auc"]["ours"] - means["auc"]["stock"], means["seconds"]["stock"] / means["seconds"]["ours"]
    show(pd.DataFrame({"AUC, ours minus stock": gap.round(4), "times as fast": ratio}).reset_index())
