"""The projects that a reader asks about: their own list, or a company, an area or some projects of the table."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.support import FEWEST_ANONYMOUS
from analysis.errors import InputError, UnsupportedError
from analysis.forecast import stage_costs
from analysis.forecast.asset import Asset
from analysis.forecast.path import LaunchPath
from analysis.forecast.pipeline import Pipeline
from analysis.forecast.what_if import parse_changes, what_if
from analysis.settings import suggest
from analysis.settings.base import listed

GROUPS = ("company", "therapeutic_area")
HIDDEN = "The setting `show_projects` is off, so no single project is shown."
TOO_FEW = f"The setting `show_projects` is off, and the portfolio has fewer than {FEWEST_ANONYMOUS} projects."


class Lineup(Contents):
    """The projects that the settings `assets` and `portfolio` name."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.table, self.settings = pipeline, pipeline.table, pipeline.settings
        self.is_list = pipeline.assets is not None

    @property
    def is_named(self) -> bool:
        """Whether the reader chose it. If not, the table's largest company or area stands as an example."""
        return bool(self.is_list or self.settings.portfolio)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The companies, areas, drugs or projects that make it up; none if it is the whole list or pipeline."""
        given = self.settings.portfolio
        if isinstance(given, str):  # a name may hold a comma
            given = (given,) if given.casefold() in self._holders.index else tuple(listed(given))
        if given or self.is_list:
            return given
        usable = GROUPS if self.settings.show_projects else GROUPS[1:]
        groups = (schema.members(self._all[name]) for name in usable if name in self._all)
        return next(((str(values.mode()[0]),) for values in groups if len(values)), ())

    @property
    def title(self) -> str:
        """What to call it in a sentence."""
        areas = set(schema.members(self._all.get(GROUPS[1], pd.Series(dtype="str"))).str.casefold())
        sayable = self.settings.show_projects or all(name.casefold() in areas for name in self.names)
        if not self.names:
            return "your list" if self.is_list else "the whole pipeline"
        return " and ".join(self.names) if sayable and len(self.names) <= 2 else "the chosen portfolio"

    @property
    def positions(self) -> NDArray:
        """Where its projects stand in the list, or in the pipeline."""
        if self._is_few and not self.settings.show_projects:
            raise UnsupportedError(TOO_FEW)
        return self._positions

    @cached_property
    def _positions(self) -> NDArray:
        for name in self.names:
            if name.casefold() not in self._holders.index:
                hint = suggest(name, list(self._holders["name"].unique()))
                raise InputError(
                    f"Setting 'portfolio': no on-going project has the company, area, drug or ID {name!r}.{hint}"
                )
        chosen = self._holders.loc[[name.casefold() for name in self.names], "position"]
        return np.unique(chosen) if self.names else np.arange(len(self._all))

    @cached_property
    def path(self) -> LaunchPath:
        """Its path to launch."""
        whole = self.pipeline.subject
        return whole if len(self.positions) == len(whole) else whole.take(self.positions)

    @property
    def rows(self) -> pd.DataFrame:
        """What the model sees of its projects."""
        return self.path.rows

    def forecast(self) -> pd.DataFrame:
        """Its rows of the forecast, in the order of `path`."""
        return self._listing.iloc[self.positions].reset_index(drop=True)

    def listing(self) -> pd.DataFrame:
        """The forecast of the whole list or pipeline, for a book that may show single projects."""
        if not self.settings.show_projects:
            raise UnsupportedError(HIDDEN)
        return self._listing.copy()

    def asset(self, project: str | None = None) -> Asset:
        """One project, by its ID or drug: the one named here or in the settings, or else the likeliest approval."""
        if not self.settings.show_projects:
            raise UnsupportedError(HIDDEN)
        if project := project or self.settings.project:
            return Asset(self.pipeline, self.pipeline.subject.take([self.position_of(project)]))
        likeliest = np.lexsort((self.path.chance.prod(axis=1), self.path.ranked))[-1]
        return Asset(self.pipeline, self.path.take([likeliest]))

    def position_of(self, project: str) -> int:
        """Where the project with this ID, or else this drug's only project, stands in the list or the pipeline."""
        names = self._all.filter(schema.IDENTITY)
        for found in (names["project_id"] == project, *(names[c].str.casefold() == project.casefold() for c in names)):
            if found.sum() == 1:
                return int(found.idxmax())
            if found.any():
                choices = (
                    self._all[found].filter(["project_id", "indication"]).head(10).fillna("").agg(" ".join, axis=1)
                )
                raise InputError(f"{project!r} has {found.sum()} projects. Name one by its ID: {'; '.join(choices)}.")
        where = "list" if self.is_list else "table"
        if where == "table" and (self.table.rows.filter(schema.IDENTITY) == project).any(axis=None):
            raise InputError(f"Project {project!r} is not on-going in a chosen phase.")
        raise InputError(f"Project {project!r} is not in the {where}.{suggest(project, list(names.stack().dropna()))}")

    def check_settings(self) -> None:
        """Refuse an unreadable list, or a setting that names something which is not there. Nothing is fitted."""
        with suppress(UnsupportedError):  # with no project on-going, the chapters say so
            # A book repeats its settings on every page, so to leave the figures out would not be enough.
            if not self.settings.show_projects and (self.settings.project or (self.is_named and self._is_few)):
                raise InputError(f"{HIDDEN} Name no `project`, and a portfolio of {FEWEST_ANONYMOUS} or more.")
            if self.settings.project is not None:
                self.position_of(self.settings.project)
            parse_changes(self.pipeline, self.settings.what_if)
            stage_costs.own_costs(self.path.holdings, self.settings)
            stage_costs.named_numbers(self.path.holdings.inputs, self.settings, "value_column")

    def what_if(self, changes: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Its mean forecast under each combination of `changes`, or of the setting `what_if`."""
        return what_if(self.pipeline, self.rows[self.path.ranked], changes or self.settings.what_if)

    def approvals_by_year(self) -> pd.DataFrame:
        """Launches in each calendar `year` and up to its end, if every project is funded to the end."""
        return self._launches.copy()

    @property
    def _is_few(self) -> bool:
        return len(self._positions) < FEWEST_ANONYMOUS

    @cached_property
    def _launches(self) -> pd.DataFrame:
        return self.pipeline.launches_by_year(self.path)

    @cached_property
    def _listing(self) -> pd.DataFrame:
        return self.pipeline.describe(self.pipeline.subject)

    @property
    def _all(self) -> pd.DataFrame:
        return self.pipeline.subject.holdings.described

    @cached_property
    def _holders(self) -> pd.DataFrame:
        """Each `name` that a portfolio may be given, under its lower-case spelling, with a row's `position`."""
        rows = self._all
        names = pd.concat([schema.members(rows[name]) for name in (*schema.IDENTITY, *GROUPS) if name in rows])
        return pd.DataFrame({"name": names.array, "position": names.index}, index=names.str.casefold().array)
