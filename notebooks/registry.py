# %% [markdown]
# # From trials to projects
#
# **The registry lists trials and records no successes. What projects do they make, and how sure are the outcomes?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
quiet_days = None
combined_phases = None
all_comers = None
skipped_phases = None
established_years = None
corrections = None

# %%
from analysis import Study
from analysis.exhibits.chapters.registry import RegistryPage
from analysis.forecast.literature import literature_rates

study = Study.from_parameters(globals())
page = RegistryPage("registry", study)

# %% [markdown]
# ## Which trials count
#
# A **project** is one drug in one indication. A drug's codes, salts and brands are brought together, and conditions
# are resolved through a disease ontology, so "TNBC" and "Metastatic Breast Carcinoma" are both breast cancer. Only the
# drug under test makes a project: not the placebo, the comparator or the therapy that it is added to.

# %%
derivation = study.derivation
studies = derivation.studies()
page.show_studies(studies)

# %% [markdown]
# ## What decides a phase
#
# A phase is **passed** when a trial of a later phase begins, or the drug is approved in that indication. It is
# **failed** when no trial has run for the `quiet_days` of that phase. All else is **on-going**, and counts as neither.
# That a trial was "completed" decides nothing.

# %%
outcomes = derivation.outcomes()
page.show_rules(outcomes)

# %% [markdown]
# ## The rates, beside the literature's
#
# Expect these to be lower. Each disease that a drug is tried in is a project here, however brief the attempt, and a
# later phase that is missing from the records leaves a failure behind.

# %%
rates = derivation.rates()
page.show_rates(rates, literature_rates("approval"))

# %% [markdown]
# ## How much is due to the rules
#
# The records leave some questions open. Unless your settings say otherwise, they are settled as follows.
#
# - **A phase I/II trial** is phase I if it is the drug's first, since its name is no proof that phase I was passed.
#   Once the drug has been in trials for a year, it is phase II. The same goes for II/III.
# - **An all-comer trial**, in "solid tumours" or healthy people, is one project of its own, which passes when the drug
#   reaches phase II in any disease. Crediting it to the diseases that came later would count only its successes.
# - **A skipped phase** is left out, for the same reason: only projects that got further can be seen to have skipped.
# - **A drug long on sale** enters no new phase. Its trials mostly extend or copy a product.
#
# To try a rule of your own, pass it as in `derivation.rates(quiet_days=(730, 730, 730))`.

# %%
moved = derivation.sensitivity()
page.plot_sensitivity(moved)

# %% [markdown]
# ## Trace any outcome
#
# Search for a drug, a disease or an NCT number. If you know better, put a line in a `corrections` file, which outlives
# the next import.

# %%
page.show_outcomes(outcomes)

# %%
page.show_trials(derivation.trials())

# %% tags=["answer"]
page.conclude(studies, outcomes, moved)
page.notes(study.table.source.remarks)

# %% [markdown]
# ## Limits
#
# - "Failed" means that development went quiet in these records, for whatever reason. A new trial revives a project.
# - Failures show only after a wait and successes at once, so the most recent years look better than they will.
# - Approvals are ChEMBL's, to the end of 2024, with a model-labelled list of cancer approvals that it lacks. Most of
#   their dates are estimates. A phase III that ends later than that stays on-going until a correction settles it.
# - Sponsors edit their records, and the registry serves the latest version. On an earlier date a trial therefore has
#   today's title, design, conditions and sponsor's name. Only a saved import is free of that hindsight.

# %%
page.close()
