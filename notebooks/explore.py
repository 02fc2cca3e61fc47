# %% [markdown]
# # Ask your own question
#
# Three questions, each a few lines long. `phasebook fork explore my.ipynb` gives you a copy to change.

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None

# %%
import seaborn as sns
from sklearn.ensemble import HistGradientBoostingClassifier

from analysis import Study
from analysis.exhibits import charts, layouts, style, verdicts
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("explore", study)

# %% [markdown]
# A `Study` hands out tidy DataFrames, and caches every fit. `study.table.rows` has one row for each project and phase.
# Any output joins the book. `page.figure` and `page.table` add a number, a caption and a CSV.

# %%
rows = study.table.rows
study

# %% [markdown]
# ## Is oncology harder to predict?
#
# `with_rows` makes the same study on other rows.

# %%
area = rows.get("therapeutic_area", rows["indication"])
oncology = study.with_rows(rows[area.str.contains("cancer|tumou?r|oncology", case=False)])

aucs = oncology.baselines().query("metric == 'auc'")
aucs = aucs.merge(study.baselines(), on=["phase", "model", "metric"], suffixes=("", "_all"))
page.figure(
    "oncology",
    charts.dots(aucs, "model", "mean", "AUC in oncology", marks={"mean_all": "All areas"}),
    data=aucs,
    caption="AUC when trained and validated on oncology alone, with 95% intervals.",
    alt="Each model's AUC in oncology, beside its AUC in all areas.",
)

# %% [markdown]
# ## Does a new feature help?
#
# Any column that you add is a feature. Make it from what was known when the phase began, never from outcomes. This one
# counts the projects in the same indication, which is slightly late: it includes those that started afterwards.

# %%
crowded = study.with_rows(rows.assign(crowding=rows.groupby("indication")["project_id"].transform("nunique")))

changes = crowded.comparison.baselines.change_from(study.comparison.baselines, metric="auc")
page.table(
    "new_feature",
    layouts.by_phase(changes, {"model": "Model"}, layouts.interval(changes, "mean", "+.3f")),
    data=changes,
    caption="The change in AUC when crowding is added, on the same splits, with its 95% interval.",
)

# %% [markdown]
# ## Can your own learner win?
#
# Any scikit-learn classifier gets the same preprocessing, splits and measures as the built-in ones.

# %%
results = study.with_learner("Boosting", HistGradientBoostingClassifier(max_depth=3)).comparison.models
page.answer("{best}", best=verdicts.best_in_class(results.standings()))

figure, ax = style.canvas(height=4)
sns.stripplot(results.scores, x="auc", y="model", hue="phase", dodge=True, jitter=False, ax=ax)
ax.set(xlabel="AUC", ylabel="")
page.figure(
    "own_learner",
    figure,
    data=results.scores,
    caption="Each learner's AUC on each split.",
    alt="A dot for each learner, phase and split.",
)

# %%
page.close()
