"""All that a card says of each project, as tables. Each is keyed by `position`, the project's place in the path."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.schema import FAILED, PHASES
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.forecast import stages
from analysis.forecast.about import SIMULATED
from analysis.forecast.cautions import IDLE
from analysis.forecast.futures import calendar_time
from analysis.forecast.path import LaunchPath
from analysis.forecast.pipeline import Pipeline
from analysis.forecast.precedents import precedents
from analysis.forecast.waterfalls import waterfalls

NAMES = ["project_id", "molecule", "company", "indication", "mechanism"]
SHOWN = [
    *(*NAMES, "therapeutic_area", "phase", "p_success", "p_low", "p_high", "p_approval_low", "p_approval_high"),
    *("p_base", "n_base", "rank", "peers", "caution", "override_reason"),
]
UNMATCHED = "One of its names has no match in the data, so it gets the base rates."
TRIAL = ["trial_id", "link", "title", "phase", "status", "start", "end", "enrolment", "why_stopped"]


class Cards(Contents):
    """The forecasts of `path`, with their reasons. Everything is computed for all projects at once."""

    def __init__(self, pipeline: Pipeline, path: LaunchPath) -> None:
        self.pipeline, self.path, self.table = pipeline, path, pipeline.table

    @cached_property
    def forecast(self) -> pd.DataFrame:
        """The forecast, with each project's `rank` among its `peers`: the table's ranked projects in its phase.

        A project that shares one rate with the others has no rank.
        """
        forecast = self.pipeline.describe(self.path)
        try:
            among = self.pipeline.forecast()[self.pipeline.path.ranked]
        except UnsupportedError:  # the table has only decided projects
            among = forecast[:0]
        ranks = pd.DataFrame(pd.NA, forecast.index, ["rank", "peers"], "Int64")
        for phase, chances in among.groupby("phase")["p_success"]:
            here = (forecast["phase"] == phase) & self.path.ranked
            above = len(chances) - np.sort(chances).searchsorted(forecast.loc[here, "p_success"], side="right")
            ranks.loc[here, "rank"], ranks.loc[here, "peers"] = np.minimum(above + 1, len(chances)), len(chances)
        return forecast.join(ranks)

    def projects(self) -> pd.DataFrame:
        """What a page shows of that, with the `team`'s chance for the current stage and the date of a launch."""
        path, found = self.path, self.forecast.filter(SHOWN).rename_axis("position").reset_index()
        matched = path.holdings.rows.get("molecule", found["project_id"])
        is_idle = found["caution"].str.startswith(IDLE)
        caution = np.where(path.holdings.unmatched, UNMATCHED, found["caution"].where(path.ranked | is_idle, ""))
        return found.assign(
            team=path.overrides[found.index, path.stage],
            launch_time=calendar_time(path.as_of, path.years.sum(axis=1)),
            also_known_as=matched.where(matched != found.get("molecule", found["project_id"])),
            caution=pd.Series(caution, dtype="str").replace("", None),
        )

    def stages(self) -> pd.DataFrame:
        """Each remaining `stage`: the `model`'s chance, the `team`'s, the `chance` that counts, and its `years`."""
        path = self.path
        position, number = np.nonzero(path.ahead)
        by_stage = {"model": path.model_chance, "team": path.overrides, "chance": path.chance, "years": path.years}
        names = np.tile(np.array(stages.NAMES, dtype=object), (len(path), 1))
        names[~path.has_own_review, -2:] = "phase III, to approval", "review (chance counted above)"
        named = {"position": position, "stage": np.take(stages.STAGES, number), "name": names[position, number]}
        return pd.DataFrame(named | {name: values[position, number] for name, values in by_stage.items()})

    @cached_property
    def waterfalls(self) -> pd.DataFrame:
        """The steps from the base rate to each ranked project's chance."""
        if self.pipeline.is_whole(self.path):
            return self.pipeline.cached(_waterfalls)
        return waterfalls(self.path, self.pipeline.running.rows)

    @cached_property
    def precedents(self) -> pd.DataFrame:
        """The nearest decided projects, with what each `shares`, and how, when and why it ended."""
        named = self.path.holdings.described.assign(**self.path.holdings.rows.filter(schema.IDENTITY))
        pairs = precedents(self.table, named.assign(project_id=self._in_table.fillna(named["project_id"])))
        rows = self.table.rows.iloc[pairs.pop("row")].reset_index(drop=True)
        found = pairs.join(rows.reindex(columns=[*NAMES, "phase", "status", "why_stopped", "link"]))
        # The last trial that says why it stopped, or else the last of all.
        trials = self._trials.sort_values("why_stopped", key=pd.notna, kind="stable")
        last = found[["project_id", "phase"]].merge(
            trials.drop_duplicates(["project_id", "phase"], keep="last"), "left"
        )
        why, link = (found[name].astype("str").fillna(last[name].astype("str")) for name in ("why_stopped", "link"))
        year = rows["outcome_date"].dt.year.astype("Int64")
        return found.assign(year=year, why_stopped=why.where(found["status"] == FAILED), link=link)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """Each project's own trials, the latest first. A table without trials gives its dated phases."""
        owners = self._in_table.dropna().rename("project_id").rename_axis("position").reset_index()
        found = owners.merge(self._trials.iloc[::-1]).drop(columns="project_id")
        return found.sort_values("position", kind="stable", ignore_index=True)

    def launches_by_year(self) -> pd.DataFrame:
        """The launches of all these projects together."""
        return self.pipeline.launches_by_year(self.path)

    def tables(self, with_table_rows: bool = True) -> dict[str, pd.DataFrame]:
        """All of the above for a page. Trials and precedents are rows of the table, and can be left out."""
        found = {
            "projects": self.projects(),
            "stages": self.stages(),
            "waterfalls": self.waterfalls.drop(columns="column"),
        }
        if not with_table_rows:
            return found | dict.fromkeys(["trials", "precedents"], pd.DataFrame({"position": np.empty(0, int)}))
        return found | {"trials": self.trials, "precedents": self.precedents.drop(columns=["similarity", "mechanism"])}

    def facts(self) -> dict[str, Any]:
        """What all cards share. `records` says, for each phase that one is in, how its forecasts have done."""
        path, source = self.path, self.table.source
        phases = [phase for number, phase in enumerate(PHASES) if (path.stage == number).any()]
        records = (f"{text} {source.forward_caveat}".strip() for text in self.pipeline.accuracy.statements(phases))
        data = "simulated data" if source.simulated else source.name
        given = path.conditional_on and f"Chances are conditional on {path.conditional_on}."
        return {
            "n": len(path),
            "is_list": path.is_list,
            "records": dict(zip(phases, records, strict=True)),
            "warnings": [text for text in (source.simulated and SIMULATED, source.caveat) if text],
            "proviso": f", conditional on {path.conditional_on}" if given else "",
            "source": f"As of {path.as_of:%Y-%m-%d}. Model {path.model_id}, trained on {data}. {given or ''}".strip(),
        }

    def notes(self, with_table_rows: bool = True) -> list[str]:
        """What to know of the model, and of how a list was read. The latter can quote the table's names."""
        return [*self.path.scorer.notes, *(self.path.holdings.remarks if with_table_rows else ())]

    @cached_property
    def _trials(self) -> pd.DataFrame:
        trials = self.table.events.trials() if self.table.events else None
        if trials is None:
            trials = self.table.rows.dropna(subset="phase_start").sort_values("phase_start", kind="stable")
            trials = trials.assign(start=trials["phase_start"], end=trials["outcome_date"])
        return trials.reindex(columns=["project_id", *TRIAL])

    @cached_property
    def _in_table(self) -> pd.Series:
        """Each project's ID in the table. A list's asset has one if its names were matched to a project there."""
        holdings = self.path.holdings
        if not self.path.is_list:
            return holdings.rows["project_id"]
        found = holdings.matches.query("kind == 'project' and match != ''").drop_duplicates("position")
        return found.set_index("position")["match"].reindex(holdings.rows.index).astype("str")


def _waterfalls(experiment: Experiment, _: str) -> pd.DataFrame:
    pipeline = Pipeline(experiment)
    return waterfalls(pipeline.path, pipeline.running.rows)
