"""A list in the terms of the registry, where a drug's name or a trial's number brings a project's history."""

from functools import cached_property
from typing import Any

import pandas as pd

from analysis.data import schema
from analysis.data.assets.listing import NCT
from analysis.data.assets.matches import Match, Matched
from analysis.data.assets.names import Indications, Names, Targets, find_drug
from analysis.data.dictionaries import drug_key
from analysis.data.registry import Trials
from analysis.data.registry.features import NOW

# A phase that the records do not show as on-going is taken to have just begun, with one trial.
NEW_TRIAL = {"trial_running": True, "phase_running": 1.0, "years_idle": 0.0, "years_since_new_trial": 0.0}
JUST_BEGUN = NEW_TRIAL | {
    "phase_trials": 1.0,
    "phase_stopped": 0.0,
    "phase_trials_added": 0.0,
    "phase_academic_change": 0.0,
}
# Whose record a column holds, by the start of its name.
OWNERS = {"project_": "project_id", "molecule_": "molecule", "company_": "company", "indication_": "indication"}
DESCRIBES = {"molecule": ("mechanism", "product_type"), "indication": ("therapeutic_area", "all_comers")}

type Row = dict[str, Any]


class Records:
    """The table's projects, each as its latest row, with the on-going and most advanced first."""

    def __init__(self, rows: pd.DataFrame, trials: Trials) -> None:
        latest, self.trials = schema.latest_rows(rows), trials
        rank = latest.assign(running=schema.is_ongoing(latest), number=schema.phase_number(latest["phase"]))
        order = rank.sort_values(["running", "number", f"project_trials{NOW}"], ascending=False, kind="stable").index
        self.projects = latest.loc[order].reset_index(drop=True)
        self.drugs = Names(self.projects["molecule"], drug_key)
        self.at = {key: self.projects.groupby(key).indices for key in OWNERS.values()}

    @cached_property
    def by_trial(self) -> dict[str, list[str]]:
        """The projects that each trial is an attempt of."""
        return self.trials.trials().query("own").groupby("trial_id")["project_id"].agg(list).to_dict()

    def find_trial(self, typed: str) -> Match:
        """The projects of the trials that a cell names."""
        found = [name for number in NCT.findall(typed) for name in self.by_trial.get(drug_key(number).upper(), ())]
        return Match(list(dict.fromkeys(found)), note="" if found else "No project in these records has that trial.")

    def find_drug(self, typed: str) -> Match:
        """The drugs that a cell names, if the records have a project of theirs."""
        if name := self.drugs.get(self.trials.molecule_of(typed) or typed):
            return Match([name])
        known = find_drug(typed, "These records have no history for it.")
        if names := [name for name in known.names if name in self.drugs.counts]:
            return Match(names)
        if known.names:
            return Match(note=f"It is {' and '.join(known.names)}, which has no project in these records.")
        return known._replace(nearest=[name for name in known.nearest if name in self.drugs.counts])

    def having(self, key: str, names: object) -> set[int]:
        """The positions of the projects that have one of these names, joined in a cell, under `key`."""
        return {at for name in str(names).split(schema.SEPARATOR) for at in self.at[key].get(name, ())}

    def standing(self, asset: Row) -> Row:
        """The record of the asset's project, drug, sponsor and disease today, for a phase that begins today."""
        values: Row = dict(JUST_BEGUN)
        for prefix, key in OWNERS.items():
            owners = self.having(key, asset[key])
            owner = self.projects.iloc[min(owners, default=0)]
            for name in owner.index[owner.index.str.startswith(prefix) & owner.index.str.endswith(NOW)]:
                values[name] = values[name.removesuffix(NOW)] = owner[name] if owners else 0.0
            if owners:
                values |= {name: owner[name] for name in DESCRIBES.get(key, ())}
        return values | {"phase_share_of_drug": 1 / (values["molecule_running" + NOW] + 1)}


def match_by_drug(matched: Matched, rows: pd.DataFrame, trials: Trials) -> None:
    """Give each asset its project's history, or its drug's. Without either it gets the base rate."""
    records, assets = Records(rows, trials), matched.assets
    matched.doubt(matched.rename("indication", Indications(rows["indication"]).find))
    matched.rename("mechanism", Targets(rows["mechanism"]).find)
    matched.rename("molecule", records.find_drug)
    called = assets["trial_id"].fillna(assets["molecule"])
    matched.rename("trial_id", records.find_trial)
    histories = {}
    for row, asset in assets.to_dict("index").items():
        history, project = _history(asset, records)
        if history:
            histories[row] = history
            matched.found.append((row, "project", called[row], project))
        elif pd.isna(called[row]):
            matched.found.append(
                (row, "history of", f"row {row}", Match(note="On the registry an asset needs a drug or a trial."))
            )
    del assets["trial_id"]  # it holds projects by now
    found = pd.DataFrame.from_dict(histories, orient="index").reindex(columns=rows.columns).astype(rows.dtypes)
    for name in ("molecule", "indication"):  # of several in a cell, the one whose project was taken
        assets[name] = found[name].reindex(assets.index).fillna(assets[name])
    matched.fill(found.drop(columns=["project_id", "status", "outcome_date", schema.REVIEW]))
    areas = rows.groupby("indication")["therapeutic_area"].first()
    matched.fill(assets["indication"].map(areas).astype("str").to_frame("therapeutic_area"))
    matched.doubt(pd.Series(~assets.index.isin(found.index), assets.index))


def _history(asset: Row, records: Records) -> tuple[Row, Match]:
    """The columns that the records give an asset, and the project that they come from."""
    of_trial, of_drug = records.having("project_id", asset["trial_id"]), records.having("molecule", asset["molecule"])
    if not (named := of_trial & of_drug or of_trial or of_drug):
        return {}, Match()
    fitting = named if pd.isna(asset["indication"]) else named & records.having("indication", asset["indication"])
    in_phase = {at for at in fitting if records.projects.at[at, "phase"] == asset["phase"]}
    project = records.projects.iloc[min(in_phase or fitting or named)].to_dict()
    names = {"molecule": project["molecule"], "company": project["company"]}
    if not fitting:
        standing = records.standing(names | _given(asset) | {"molecule": project["molecule"], "project_id": None})
        return names | standing, Match(
            [project["molecule"]], note="It has no trial in this disease, so only the drug's record counts."
        )
    names["indication"] = project["indication"]
    note = f"It is the furthest of {len(fitting)} projects that fit. " * (len(fitting) > 1)
    if project["status"] == schema.ONGOING and (pd.isna(asset["phase"]) or asset["phase"] == project["phase"]):
        project, activity = (project, "") if project["trial_running"] else _idle(project, pd.notna(asset["phase"]))
        return project, Match([project["project_id"]], note=(note + activity).strip())
    note += f"The records have it as {project['status']} in phase {project['phase']}. "
    note += "Give a phase to score it." if pd.isna(asset["phase"]) else "The list's phase counts as just begun."
    standing = records.standing(project | {"company": _given(asset).get("company", project["company"])})
    return names | standing, Match([project["project_id"]], note=note)


def _idle(project: Row, listed_as_running: bool) -> tuple[Row, str]:
    """A project without a trial is all but given up, unless its owner knows of one that the records do not have yet."""
    note = "The records show no trial running. "
    if not listed_as_running:
        return project, note + "Give its phase if one is."
    resumed = project | NEW_TRIAL | {"phase_trials": project["phase_trials"] + 1}
    return resumed, note + "As the list gives its phase, one counts as just begun."


def _given(asset: Row) -> Row:
    return {name: asset[name] for name in ("company", "indication") if pd.notna(asset[name])}
