import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, special
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from analysis import BartClassifier
from analysis.auc import auc
from analysis.models.ensemble import Blend
from analysis.models.forests import BoostedTrees, RandomForest
from analysis.models.learners import base_learners
from analysis.models.network import Network
from analysis.models.probit import Probit, StepwiseProbit, coefficients
from analysis.models.svm import KernelSvm
from tests.recorded import STEP_COLUMNS, probit_problem


@pytest.mark.parametrize(
    "estimator",
    [
        BartClassifier(n_trees=10, n_burn=30, n_draws=30),
        Probit(),
        StepwiseProbit(),
        KernelSvm(),
        Network(),
        RandomForest(),
        BoostedTrees(),
    ],
    ids=repr,
)
def test_our_estimators_keep_scikit_learns_contract(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert {result["check_name"] for result in results if result["status"] != "passed"} <= {"check_array_api_input"}


@pytest.mark.parametrize("learner", base_learners().values(), ids=lambda learner: learner.name)
def test_every_learner_and_option_gives_seeded_probabilities_that_rank(learner):
    X, y = probit_problem(0)
    if learner.handles_missing:
        X[::7, 5] = np.nan
    for option in learner.options(full=True):
        p = learner.build(option, 1).fit(X[:300], y[:300]).predict_proba(X[300:])
        np.testing.assert_allclose(p.sum(axis=1), 1)
        assert auc(y[300:], p[:, 1]) > 0.65
    np.testing.assert_array_equal(p, learner.build(option, 1).fit(X[:300], y[:300]).predict_proba(X[300:]))


def test_probit_agrees_with_statsmodels():
    X, y = probit_problem(0)
    model, theirs = Probit().fit(X, y), sm.Probit(y, sm.add_constant(X)).fit(disp=0)
    np.testing.assert_allclose(model.coefficients_, theirs.params, atol=1e-4)
    reported = coefficients(model.to_statsmodels(pd.DataFrame(X), y))[["coefficient", "standard_error", "p_value"]]
    np.testing.assert_allclose(reported, np.column_stack([theirs.params, theirs.bse, theirs.pvalues]), atol=1e-7)


@pytest.mark.parametrize("seed", range(len(STEP_COLUMNS)))
def test_discr_selects_what_rs_step_selects(seed):
    assert sorted(StepwiseProbit().fit(*probit_problem(seed)).columns_[1:] - 1) == STEP_COLUMNS[seed]


def test_discr_copes_with_constant_collinear_and_separating_columns():
    X, y = probit_problem(0)
    X = np.column_stack([X[:, 0], np.ones(400), 2 * X[:, 0], y & (X[:, 1] > 0)])
    X = pd.DataFrame(X, columns=["x", "constant", "copy", "separating"])
    terms = coefficients(StepwiseProbit().fit(X, y).to_statsmodels(X, y)).set_index("feature")
    assert terms["separates"].to_dict() == {"intercept": False, "x": False, "separating": True}
    assert np.isnan(terms.loc["separating", "p_value"])
    perfect = StepwiseProbit().fit(y[:, None], y)
    assert auc(y, perfect.predict_proba(y[:, None])[:, 1]) == 1
    assert coefficients(perfect.to_statsmodels(pd.DataFrame({"y": y * 1.0}), y))["separates"].all()


@pytest.mark.parametrize("layers", [(32,), (32, 16, 8)])
def test_the_network_is_scikit_learns(layers):
    X, y = (part[:330] for part in probit_problem(0))  # the last batch is a short one
    stock = {"alpha": 1.0, "learning_rate_init": 0.003, "tol": 2e-3, "n_iter_no_change": 3, "max_iter": 500}
    ours, theirs = Network(layers, 5).fit(X, y), MLPClassifier(layers, random_state=5, **stock).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)


@pytest.mark.parametrize(
    ("kernel", "stock"),
    [
        ("linear", LinearSVC(class_weight="balanced", tol=1e-8)),
        ("rbf", SVC(class_weight="balanced", gamma="auto")),
        ("poly", SVC(class_weight="balanced", gamma="auto", kernel="poly", degree=2, coef0=1)),
    ],
)
def test_the_svms_margins_are_scikit_learns(kernel, stock):
    X, y = probit_problem(0)
    y = y & (X[:, 0] > -0.5)  # so that the weights matter
    ours = KernelSvm(kernel)._machine(*X.shape).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(X), stock.fit(X, y).decision_function(X), atol=0.01)


def test_the_approximate_kernel_ranks_as_the_exact_one():
    X = np.random.default_rng(0).normal(size=(1500, 4))
    y = (X[:, :2] ** 2).sum(axis=1) > 1.4
    exact, approximate = (
        KernelSvm(max_exact_rows=n).fit(X[:1000], y[:1000]).predict_proba(X[1000:])[:, 1] for n in (3000, 10)
    )
    assert not np.array_equal(exact, approximate)
    assert min(auc(y[1000:], exact), auc(y[1000:], approximate)) > 0.98


def test_the_ensembles_weights_are_those_of_a_general_optimiser():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=500)
    y, inputs = (
        rng.random(500) < special.expit(signal),
        special.expit(signal[:, None] + rng.normal(size=(500, 3)) * [0.7, 1, 5]),
    )
    sums_to_one = {"type": "eq", "fun": lambda w: w.sum() - 1}
    best = optimize.minimize(
        lambda w: ((inputs @ w - y) ** 2).mean(),
        np.ones(3) / 3,
        bounds=[(0, 1)] * 3,
        constraints=sums_to_one,
        tol=1e-12,
    )
    np.testing.assert_allclose(Blend().fit(inputs, y).weights_, best.x, atol=1e-4)
