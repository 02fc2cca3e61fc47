# %% [markdown]
# # Eight learners
#
# **Which learner best tells the projects that passed a phase from those that failed it?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
models = None
validation_share = None
bart_engine = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page
from analysis.models.svm import MAX_EXACT_ROWS

study = Study.from_parameters(globals())
page = Page("models", study)

# %%
comparison = study.comparison
with page.optional():
    page.answer(
        "{best} {effort}",
        best=verdicts.best_in_class(comparison.ranking()),
        effort=verdicts.limits_of_effort(study.settings.preset, study.settings.repeats),
    )
    page.notes(comparison.thin_phases.values())
    if len(problems := comparison.models.problems()):
        headers = {"phase": "Phase", "model": "Learner", "kind": "Kind", "splits": "Splits", "message": "Message"}
        page.table(
            "problems",
            layouts.named(problems, headers),
            data=problems,
            caption="What went wrong in fitting. A learner with an error on any split gets no mean in that phase.",
        )

# %% [markdown]
# ## Ranking
#
# Each split trains on a random part of a phase's decided projects and validates on the rest. The AUC is the chance that
# a project that passed scores above one that failed: 0.5 is a coin toss and 1 is perfect.

# %%
with page.optional():
    order = comparison.ranking()["model"].tolist()
    aucs = study.performance().query("metric == 'auc'").sort_values("model", key=lambda names: names.map(order.index))
    page.figure(
        "auc",
        charts.dots(aucs, "model", "mean", "AUC", marks={"published": "Published, on the paper's own data"}),
        data=aucs,
        caption="Mean AUC over {n} random splits, best first. The 95% intervals allow for the overlap between splits.",
        alt="Each learner's AUC with its interval, in each phase.",
        n=study.settings.repeats,
    )

# %% [markdown]
# Overlapping intervals do not make a tie, because all learners meet the same splits. The sharper question is how far
# each falls behind the best, split by split.

# %%
with page.optional():
    gaps = comparison.models.differences()
    if len(gaps):
        page.say("{ties}", ties=verdicts.ties(gaps))
        page.figure(
            "differences",
            charts.dots(gaps, "model", "mean", "AUC minus that of the phase's best learner", rule=0),
            data=gaps,
            caption="Paired differences from the best learner, with Nadeau and Bengio's 95% intervals. An interval "
            "that reaches the dashed line is a tie.",
            alt="How far each learner's AUC falls behind the best, in each phase.",
        )

# %% [markdown]
# ## Every measure
#
# The [glossary](glossary.html) defines each. For the Brier score and log loss, lower is better.

# %%
with page.optional():
    performance = study.performance()
    page.table(
        "performance",
        layouts.measures(performance),
        data=performance,
        caption=layouts.MEASURES_CAPTION,
    )

# %%
with page.optional():
    roc = comparison.models.roc()
    page.figure(
        "roc",
        charts.curves(
            roc,
            "false_positive",
            "true_positive",
            "model",
            ("Share of failures called a success", "Share of successes found"),
        ),
        data=roc,
        caption="ROC curves, averaged over the splits. Nearer the top left is better, and the diagonal is a coin toss.",
        alt="One ROC curve for each learner, in each phase.",
    )

# %% [markdown]
# ## Can the scores be read as probabilities?
#
# A learner can rank well and still misprice. Of the projects that it gives 70%, about 70% should pass.

# %%
with page.optional():
    bins = comparison.models.reliability()
    page.figure(
        "reliability",
        charts.curves(bins, "forecast", "realised", "model", ("Probability given", "Share that passed"), points=True),
        data=bins,
        caption="Reliability curves, by tenths of the projects, with 95% intervals. A learner on the diagonal means "
        "what it says.",
        alt="For each learner and phase, the share that passed against the probability given.",
    )

# %% [markdown]
# ## The ensemble, and the price of a fit
#
# The ensemble averages the three learners that did best on the training folds. Its weights come from training rows that
# its members have not seen, after a fit on up to 5,000 others.

# %%
with page.optional():
    if len(weights := comparison.models.weights()):
        page.table(
            "ensemble_weights",
            layouts.by_phase(weights, {"model": "Member"}, layouts.interval(weights, "mean", ".2f")),
            data=weights,
            caption="The ensemble's mean weights, with their 10th and 90th percentiles over the splits. A dash is no "
            "member in that phase.",
        )
    seconds = comparison.models.timings()
    page.table(
        "timings",
        layouts.by_phase(seconds, {"model": "Learner"}, "seconds"),
        data=seconds,
        caption="Median processor seconds to fit and predict one split. The ensemble's are for fitting its members "
        "once more, to weigh them.",
    )
    if "SVM" in study.settings.models and any(
        len(study.table.decided(phase)) * (1 - study.settings.validation_share) > MAX_EXACT_ROWS
        for phase in comparison.phases
    ):
        page.note(
            "With over {n:,} training projects, the SVM's kernel is approximated by Nyström's method.", n=MAX_EXACT_ROWS
        )

# %% [markdown]
# ## Limits
#
# - These are scores on projects that are already decided, described as they are today. [Leakage](leakage.html) shows
#   how much of them a real forecast keeps.
# - The paper's figures come from proprietary data. They are shown for scale, and are not reproduced here.
# - C5.0-style is boosted entropy trees, which stand in for C5.0. See [where we depart](departures.html).

# %%
page.close()
