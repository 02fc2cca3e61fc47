# %% [markdown]
# # The data
#
# **What is in the table, and what is missing from it?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
keep_columns = None
drop_columns = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("data", study)

# %%
audit = study.audit
counts, sizes = audit.counts(), audit.sizes()
page.answer(
    "The table holds **{n:,} clinical projects** in {indications:,} indications, and {ongoing:,} of them are on-going. "
    "Of those that were decided, {rates:.0%} passed {phases}.",
    n=sizes["project_id"],
    indications=sizes["indication"],
    ongoing=counts["ongoing"].sum(),
    rates=counts["rate"].tolist(),
    phases=verdicts.phases(counts["phase"]),
)
page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## From a project's state to its labels
#
# A project is one molecule, or in the public data one target, developed for one indication. A project that went beyond
# a phase has passed it, and one that was abandoned in a phase has failed it. One that is still running has no label
# yet: it is what we want to forecast.

# %%
grid = audit.label_grid()
headers = {"stage": "Stage reached", "status": "Status there", "I": "Phase I", "II": "Phase II", "III": "Phase III"}
page.table(
    "label_grid",
    layouts.named(grid, headers).set_index(["Stage reached", "Status there"]),
    data=grid,
    caption="The label that each stage and status gives each phase. In this table, phase III ends at {end}.",
    end=study.table.source.phase3_ends_at,
)

# %%
headers = {"phase": "Phase", "succeeded": "Passed", "failed": "Failed", "shown": "Success rate", "ongoing": "On-going"}
page.table(
    "counts",
    layouts.named(
        counts.assign(shown=layouts.interval(counts, "rate", ".1%")),
        headers | {"published_ongoing": "On-going in the paper"},
    ),
    data=counts,
    caption="Projects by phase and outcome. The rate is among decided projects, with Wilson's 95% interval. The last "
    "column is published.",
)
if len(outside := audit.outside()):
    page.table(
        "outside",
        layouts.named(outside, {"reason": "Reason", "rows": "Rows"}),
        data=outside,
        caption="The source's rows that label no phase, and why.",
    )

# %% [markdown]
# ## What describes a project
#
# A category such as the company enters the models as a *track record*: the success rate of training projects that share
# it, with the count behind that rate. A *late feature* can hold something that was recorded after a phase began. It
# stays in the paper's protocol, and the [leakage ladder](leakage.html) shows what it is worth.

# %%
features = audit.dictionary()
headers = {"label": "Feature", "kind": "Kind", "use": "Used as", "filled": "Filled", "meaning": "Meaning"}
page.table(
    "features",
    layouts.named(features.replace("", None).dropna(axis="columns", how="all"), headers, optional=["meaning"]),
    data=features,
    formats=".0%",
    caption="Every feature, and the share of the rows that could have it and do.",
)
if len(excluded := audit.excluded()):
    page.note(
        "**Kept out of every model:** {names}. The [leakage chapter](leakage.html) says why.",
        names=excluded["label"].tolist(),
    )

# %% [markdown]
# ## What is missing
#
# Databases lose interest in failures, so a blank can betray an outcome. If blanks fell at random, the three dots in
# each row below would lie together.

# %%
with page.optional():
    blanks = audit.missingness()
    page.figure(
        "missingness",
        charts.dots(blanks, "label", "missing", "Share of projects with a blank", series="status", percent=True),
        data=blanks,
        caption="Blanks in each feature that has any, by outcome, with 95% intervals. A gap between failed and "
        "succeeded is something that a model can learn from, and that an on-going project will not show.",
        alt="For each feature and phase, the share of blanks among failed, successful and on-going projects.",
    )

# %%
tests = audit.little()
rejected = tests.loc[tests["p_value"] < 0.05, "phase"]
if tests["p_value"].isna().all():
    page.say("No feature of a decided project is partly blank, so Little's test has nothing to test.")
else:
    page.say(
        "Little's test asks whether values are missing completely at random. At the 5% level it rejects that in "
        "{where}.",
        where=verdicts.phases(rejected) if len(rejected) else "no phase",
    )
    headers = {
        "phase": "Phase",
        "patterns": "Patterns of blanks",
        "statistic": "χ²",
        "df": "Degrees of freedom",
        "p_value": "p",
    }
    page.table(
        "little",
        layouts.named(tests, headers),
        data=tests,
        formats={"χ²": ",.0f", "p": layouts.p_value},
        caption="Little's test on the features of decided projects, or on 5,000 of them if there are more. The paper "
        "reports a rejection in every phase.",
    )

# %% [markdown]
# ## Limits
#
# - Rates among decided projects favour whichever outcome comes sooner. They are no forecast for on-going projects.
# - Little's test compares the features with each other. It can miss blanks that follow the outcome alone.
# - A table shows what its source recorded. Projects that were never announced are absent, and most of those failed
#   early.

# %%
page.close()
