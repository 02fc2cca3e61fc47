# %% [markdown]
# # How much is foresight?
#
# **A model can score well on past projects by reading what was written down after they ended. How much accuracy is left
# when it cannot?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
forward_years = None
keep_columns = None
drop_columns = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page
from analysis.validation.forward import unphased_treatments
from analysis.validation.leakage import PAPER

study = Study.from_parameters(globals())
page = Page("leakage", study)

# %%
with page.optional():
    page.answer("{foresight}", foresight=verdicts.foresight(study.leakage(), PAPER))
    page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## The leakage ladder
#
# Each step takes away one kind of hindsight, and keeps away those above it.
#
# Whole-table rates
# : **A mistake, shown on purpose.** Success rates are computed over all projects, so each one's own outcome is in its
#   features.
#
# Paper's protocol
# : Rates come from training projects only, and the split is random.
#
# Late features removed
# : A project is described as it was when its phase began: no later designation, and not that phase's own cost or
#   result.
#
# Missingness neutralised
# : Each blank gets a value drawn from other projects, so that blanks tell nothing.
#
# Whole molecules held out
# : All projects of one molecule, or failing that of one mechanism, are on the same side of the split.
#
# Forward in time
# : The model is frozen at a past date, and forecasts the projects that were running then.

# %%
with page.optional():
    steps = study.leakage()
    page.figure(
        "ladder",
        plots.ladder(steps),
        data=steps,
        caption="AUC at each step, with DeLong's 95% bounds averaged over {n} splits. The forward step has one "
        "cohort, and a bootstrap over related projects. A drop between two rows is what that kind of hindsight was "
        "worth.",
        alt="The AUC of BART and HIST in each phase, at each step of the ladder.",
        n=study.settings.side_repeats,
    )
    shown = steps.assign(step=steps["step"].str.capitalize()).sort_values("model", kind="stable")
    page.table(
        "leakage",
        layouts.by_phase(shown, {"model": "Model", "step": "Step"}, layouts.interval(shown, "auc", ".2f")),
        data=steps,
        caption="The same AUCs and intervals, as numbers.",
    )
    for step, note in steps.query("note != ''").groupby("step", sort=False)["note"].first().items():
        page.notes([f"Not taken: {step}. {note}"])

# %%
with page.optional():
    alone = study.ladder.missingness_alone()
    page.say(
        "Told nothing but which cells are blank, BART reaches an AUC of {aucs} in {phases}.",
        aucs=layouts.interval(alone, "auc", ".2f").tolist(),
        phases=verdicts.phases(alone["phase"]),
    )

# %% [markdown]
# ## Give-away columns
#
# An export often holds a column whose value, or mere presence, is the outcome: a launch year, a reason for stopping, a
# brand name. Phasebook looks for them in each split's training and on-going rows, and keeps them out of every model.
# The settings `keep_columns` and `drop_columns` overrule it.

# %%
if len(excluded := study.audit.excluded()):
    page.table(
        "giveaways",
        layouts.named(excluded, {"label": "Column", "reason": "Why it is kept out"}),
        data=excluded,
        caption="The columns that no model sees. The ladder's top step, *give-aways kept*, lets the suspects in to "
        "show the damage.",
    )
else:
    page.say("No column of this table is kept out.")

# %% [markdown]
# ## The forward test
#
# Three methods forecast the same projects, each knowing only what was known at the cut-off. **Paper** is BART trained
# on decided projects. **Phasebook** is trained on earlier *cohorts*: projects that were on-going at earlier dates,
# described as they were then. **HIST** is the indication's past success rate.

# %%
with page.optional():
    test = study.forward_test
    scores = study.forward()
    page.say(
        "The cut-off is {cutoff:%d %B %Y}, and outcomes are known up to {end:%d %B %Y}.\n\n{verdict}",
        cutoff=test.cutoff,
        end=test.end,
        verdict=verdicts.forward(test.differences),
    )
    page.notes([*filter(None, [study.table.source.forward_caveat]), *test.notes])
    shown = scores.assign(
        auc=layouts.interval(scores, "auc", ".2f", "auc_"),
        brier=layouts.interval(scores, "brier", ".3f", "brier_"),
    )
    headers = {
        "phase": "Phase",
        "method": "Method",
        "n": "Decided",
        "auc": "AUC",
        "brier": "Brier score",
        "mean_forecast": "Forecast",
        "realised": "Passed",
    }
    page.table(
        "forward",
        layouts.named(shown, headers).set_index(["Phase", "Method"]),
        data=scores,
        formats=".0%",
        caption="Forecasts against what happened. The AUC measures ranking. The Brier score also measures the level, "
        "and lower is better. The 95% intervals resample by {group}.",
        group=study.table.label(test.grouping).lower() if test.grouping else "project",
    )
    page.figure(
        "forward_reliability",
        charts.curves(
            test.reliability,
            "forecast",
            "realised",
            "method",
            ("Probability forecast", "Share that passed"),
            points=True,
        ),
        data=test.reliability,
        caption="Reliability of the forecasts, with 95% intervals. Points below the diagonal promised too much.",
        alt="For each method and phase, the share that passed against the probability forecast.",
    )
    page.say("Only decided projects can be scored. The others are not failures, but they could be.")
    headers = {
        "phase": "Phase",
        "cohort": "On-going at the cut-off",
        "undecided_share": "Undecided",
        "lost_share": "Lost",
        "moved_back": "Moved back",
        "realised": "Passed, of decided",
        "worst": "If the rest fail",
        "best": "If the rest pass",
    }
    page.table(
        "forward_fates",
        layouts.named(test.fates, headers),
        data=test.fates,
        formats=".0%",
        caption="What became of the cohort. A *lost* project is no longer listed. One that *moved back* is listed in "
        "an earlier phase, and is not scored.",
    )
    if len(treatments := unphased_treatments(study.experiment)):
        shown = treatments.assign(auc=layouts.interval(treatments, "auc", ".2f", "auc_")).query("method == 'phasebook'")
        headers = {
            "unphased_stops": "Such stops are",
            "phase": "Phase",
            "auc": "AUC",
            "brier": "Brier score",
            "mean_forecast": "Forecast",
            "realised": "Passed",
        }
        page.table(
            "forward_treatments",
            layouts.named(shown, headers).set_index(["Such stops are", "Phase"]),
            data=treatments,
            formats={"Brier score": ".3f", "Forecast": ".0%", "Passed": ".0%"},
            caption="Some projects of a cohort later stopped in a phase that is not given. A stop is a failure "
            "somewhere, and leaving these out would drop failures only. This is Phasebook's result either way, with "
            "the setting `unphased_stops` first.",
        )

# %% [markdown]
# ## Limits
#
# - One cohort is one draw of history. Its intervals do not cover a change in how drugs are developed or recorded.
# - A table that is rolled back from its dates keeps today's values in columns that have no date. Earlier exports, named
#   in `snapshots`, avoid that.
# - The ladder runs on this table. It makes no claim about the paper's data, which is not public.

# %%
page.close()
