# %% [markdown]
# # One model, by hand
#
# **How does a figure in this book come about?** This chapter builds BART for one phase from the public parts, and
# checks that it arrives at the AUC in [the baselines](baselines.html). Fork it to change any line.

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
validation_share = None
bart_engine = None

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from analysis import BartClassifier, Study
from analysis.exhibits.chapters.by_hand import ByHandPage
from analysis.features.design import Design, varying_columns
from analysis.features.missing import MAX_MISSING_SHARE, NeighbourImputer
from analysis.features.names import feature_label
from analysis.features.selection import SELECTORS
from analysis.validation.splits import Split, draw

study = Study.from_parameters(globals())
page = ByHandPage("by_hand", study)

# %% [markdown]
# ## These rows, this split
#
# Take the last phase, which is the quickest to fit. A split holds out some of its decided projects for *validation*,
# and the others are for *training*. The *history* is all that may be learned from: every phase of every project that is
# not held out.

# %%
comparison = study.comparison
phase = comparison.phases[-1]
splits = [Split(comparison.protocol, phase, repeat) for repeat in range(study.settings.repeats)]

sides = draw(study.table, splits[0])
page.show_sides(phase, sides.history, sides.training, sides.validation)

# %% [markdown]
# ## These features
#
# `Design` is a scikit-learn transformer from rows to numbers. It learns each company's and indication's success rate
# from the history. A training row's own outcome is part of that history, so its rates are taken from the other folds,
# as scikit-learn's `TargetEncoder` does.


# %%
def features(split, sides):
    design = Design(skip=tuple(study.table.withheld), random_state=split.seed("folds")).fit(sides.history)
    X_train, X_valid = design.cross_transform(sides.training), design.transform(sides.validation)
    varying = varying_columns(X_train)
    return X_train[varying], X_valid[varying]


X_train, X_valid = features(splits[0], sides)
page.show_features(X_train.rename(columns=lambda name: feature_label(study.table, name)))

# %% [markdown]
# ## This estimator
#
# [Preprocessing](preprocessing.html) chose a *recipe* for BART: what to do with blanks, which selector to use, and how
# many trees to grow. The imputer and the selector are fitted on training rows alone.

# %%
recipe = comparison.choices([comparison.bart])[phase][0].recipe
page.show_recipe(recipe.missing, recipe.selector, recipe.option)


@threadpool_limits.wrap(limits=1)  # as in the book's own fits, so that sums round alike
def predict(split, X_train, y_train, X_valid):
    kept = np.ones(X_train.shape[1], dtype=bool)
    imputer = NeighbourImputer(random_state=split.seed("donors"))
    if recipe.selector != "none":
        selector = SELECTORS[recipe.selector](split.seed(recipe.selector))
        kept &= selector.fit(imputer.fit_transform(X_train), y_train).get_support()
    if recipe.missing == "complete case":  # chosen only where that leaves no blank
        kept &= X_train.isna().mean().to_numpy() <= MAX_MISSING_SHARE
    if recipe.missing != "own handling":
        X_train, X_valid = imputer.fit_transform(X_train), imputer.transform(X_valid)

    model = BartClassifier(
        n_trees=int(recipe.option), engine=study.settings.bart_engine, random_state=split.seed("BART")
    )
    return model.fit(X_train.loc[:, kept], y_train).predict_proba(X_valid.loc[:, kept])[:, 1]


y_train, y_valid = (rows["status"] == "succeeded" for rows in (sides.training, sides.validation))
probability = predict(splits[0], X_train, y_train, X_valid)
page.plot_probabilities(probability, y_valid)

# %% [markdown]
# ## These scores
#
# One split is one roll of the dice. The book's figure is the mean over all of them.


# %%
def auc_on(split):
    sides = draw(study.table, split)
    X_train, X_valid = features(split, sides)
    y_train, y_valid = (rows["status"] == "succeeded" for rows in (sides.training, sides.validation))
    return roc_auc_score(y_valid, predict(split, X_train, y_train, X_valid)) if y_valid.nunique() == 2 else np.nan


by_hand = pd.Series([auc_on(split) for split in splits])
in_the_book = comparison.validate([comparison.bart], splits).scores["auc"]
page.show_scores(by_hand, in_the_book)

# %% [markdown]
# The two must agree on every split, unless the book's fits were made on a cluster, whose processors may round
# differently. Once you change a line above, delete this check.

# %%
if not study.settings.scheduler:
    np.testing.assert_allclose(by_hand, in_the_book, rtol=1e-9)

# %% tags=["answer"]
page.conclude(phase, by_hand, in_the_book)

# %%
page.close()
