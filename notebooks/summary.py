# %% [markdown]
# # Which drug projects will pass?
#

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
models = None

# %%
from analysis import Study
from analysis.exhibits import plots, verdicts
from analysis.exhibits.page import Page
from analysis.forecast.about import CONDITIONAL

study = Study.from_parameters(globals())
page = Page("summary", study)

with page.optional():
    page.answer(
        """
        **[Which model?](models.html)** {best}

        **[How much is foresight?](leakage.html)** {foresight}
        """,
        best=verdicts.best_in_class(study.comparison.models.standings()),
        foresight=verdicts.foresight(study.leakage()),
    )
with page.optional():
    pipeline = study.pipeline
    page.answer(
        "**[What will the pipeline yield?](pipeline.html)** {outlook} {trust}",
        outlook=verdicts.pipeline_yield(pipeline.rates(), pipeline.approvals()),
        trust=verdicts.trust(pipeline.accuracy.quoted(list(pipeline.methods))),
    )
    if pipeline.accuracy.is_conditional:
        page.notes([CONDITIONAL])
with page.optional():
    steps = study.leakage()
    page.figure(
        "summary_ladder",
        plots.ladder(steps),
        data=steps,
        caption="Accuracy as hindsight is taken away, from the top down, with 95% intervals. HIST is the rule of "
        "thumb: an indication's past success rate. Only *forward in time* is a test of real forecasts.",
        alt="The AUC of BART and HIST in each phase, at each step of the leakage ladder.",
    )

# %% [markdown]
# ## Where to go next
#
# | If you want to | Read |
# |---|---|
# | judge one asset, or choose what to fund | [Assets and portfolios](portfolio.html) |
# | know how such forecasts mislead | [Deciding with these numbers](decisions.html) |
# | see the industry's outlook | [The pipeline](pipeline.html) |
# | check the statistics | [The method](primer.html), [Robustness](robustness.html) and [Leakage](leakage.html) |
# | compare with the paper by Munos et al. | [Its exhibits](paper.html), [our departures](departures.html) |
# | know what went in | [The data](data.html) |

# %%
page.close()
