"""The front door in Python: settings, data and cache in one object that hands out tidy tables."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd
from markupsafe import Markup
from sklearn.base import BaseEstimator

from analysis.data.sources import load_table
from analysis.data.table import ProjectTable
from analysis.decisions.cards import ValuedCards
from analysis.decisions.changes import NO_PREVIOUS, Changes
from analysis.decisions.changes.values import saved_values
from analysis.decisions.portfolio import MOST_UNNAMED, Portfolio
from analysis.decisions.workbook import money_sheets
from analysis.description.audit import Audit
from analysis.description.derivation import Derivation
from analysis.description.drivers import Drivers
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.forecast.lineup import HIDDEN
from analysis.forecast.path import LaunchPath
from analysis.forecast.pipeline import Pipeline
from analysis.forecast.workbook import workbook
from analysis.models.learners import Learner, own_learner
from analysis.settings import Settings
from analysis.validation import published
from analysis.validation.comparison import Comparison
from analysis.validation.forward import ForwardTest, forward_test
from analysis.validation.leakage import Ladder
from analysis.validation.robustness import Robustness


class Study:
    """One table under one set of settings. Nothing is fitted until a result is asked for, and every fit is cached.

    Args:
        data: `"simulated"` (the default), `"pharmaprojects"`, the path of a project table, or a DataFrame.
        settings: Any setting that `phasebook chapters` lists. `assets` may also be a DataFrame.

    The methods give the book's five main tables. The attributes `audit`, `comparison`, `drivers`, `robustness`,
    `ladder`, `forward_test`, `pipeline` and `portfolio` hold the rest, chapter by chapter.

    Examples:
        >>> study = Study(phases="III", models="PROBIT", repeats=2)
        >>> study
        <Study of simulated: 8,785 projects, preset quick, 2 repeats>
        >>> study.audit.counts()[["phase", "ongoing"]]
          phase  ongoing
        0     I     1858
        1    II     2372
        2   III      559
    """

    def __init__(self, data: str | PathLike | pd.DataFrame | ProjectTable | None = None, **settings: Any) -> None:
        if isinstance(data, str | PathLike):
            data, settings = None, settings | {"data": str(data)}
        self._assets = settings.pop("assets") if isinstance(settings.get("assets"), pd.DataFrame) else None
        self.settings = Settings.parse(settings)
        self.table = load_table(self.settings, data)
        self.experiment = Experiment(self.table, self.settings)
        self._own: tuple[Learner, ...] = ()

    @classmethod
    def from_parameters(cls, names: Mapping[str, Any]) -> Self:
        """A study from a notebook's `globals()`: each variable that is named after a setting and is not None.

        >>> Study.from_parameters({"repeats": 25, "seed": None, "colour": "red"}).settings.repeats
        25
        """
        return cls(**{name: names[name] for name in Settings.model_fields if names.get(name) is not None})

    def with_learner(self, name: str, classifier: BaseEstimator) -> Self:
        """This study with a scikit-learn classifier of your own in the comparison, treated like the others.

        >>> from sklearn.naive_bayes import GaussianNB
        >>> study = Study(phases="III", models="PROBIT", repeats=2).with_learner("Bayes", GaussianNB())
        >>> sorted(study.comparison.ranking()["model"])
        ['Bayes', 'PROBIT']
        """
        others = (learner for learner in self._own if learner.name != name)
        return self._variant(self.table, (*others, own_learner(name, classifier)))

    def with_rows(self, rows: pd.DataFrame) -> Self:
        """This study on a part of `table.rows`, or on those rows with more features. Snapshots keep the same projects.

        >>> study = Study()
        >>> study.with_rows(study.table.rows.query("therapeutic_area == 'Neurology'")).audit.sizes()["indication"]
        np.int64(10)
        """
        return self._variant(self.table.with_rows(rows), self._own)

    def baselines(self) -> pd.DataFrame:
        """BART, DISCR and HIST: each measure's mean over the splits, with 95% bounds and the paper's figure.

        >>> table = Study(phases="III", repeats=2).baselines()
        >>> list(table.columns)
        ['phase', 'model', 'metric', 'mean', 'low', 'high', 'splits', 'failed', 'published']
        """
        return published.beside(self.comparison.baselines.summary())

    def performance(self) -> pd.DataFrame:
        """The same as `baselines`, for every learner in the comparison."""
        return published.beside(self.comparison.models.summary())

    def leakage(self) -> pd.DataFrame:
        """The AUC of BART and HIST at each step of the leakage ladder."""
        return self.ladder.steps.copy()

    def forward(self) -> pd.DataFrame:
        """How forecasts made at a past cut-off scored against what then happened."""
        return self.forward_test.scores.copy()

    def forecast(self, assets: str | PathLike | pd.DataFrame | None = None) -> pd.DataFrame:
        """A forecast for each row of `assets`, a file or a DataFrame; else of the setting; else of the pipeline."""
        return self._forecast(self._path(assets))

    def workbook(self, assets: str | PathLike | pd.DataFrame | None = None) -> dict[str, pd.DataFrame]:
        """The same forecasts, with the sheets that say how they were made."""
        path = self._path(assets)
        forecast, previous = self._forecast(path), self.settings.previous
        listed = self.pipeline.assets if assets is None else _source(assets)
        changes = Changes(previous, path, forecast, listed, show_projects=True).sheets() if previous else {}
        sheets = workbook(self.pipeline, path, forecast) | changes
        if assets is None and self.settings.portfolio:
            return sheets | money_sheets(self.portfolio.path)
        return sheets | (money_sheets(path) if path.is_list or len(path) <= MOST_UNNAMED else {})

    def changes(self, previous: str | PathLike | pd.DataFrame | None = None) -> Changes:
        """What has changed since an earlier forecast: this file or DataFrame, or else the setting's."""
        if (previous := self.settings.previous if previous is None else previous) is None:
            raise UnsupportedError(NO_PREVIOUS)
        path, settings = self.pipeline.subject, self.settings
        return Changes(_source(previous), path, self._forecast(path), self.pipeline.assets, settings.show_projects)

    @cached_property
    def audit(self) -> Audit:
        """Counts, columns and blanks."""
        return Audit(self.experiment)

    @cached_property
    def derivation(self) -> Derivation:
        """For the registry: the trials and the rule behind each outcome."""
        return Derivation(self.table)

    @cached_property
    def comparison(self) -> Comparison:
        """Preprocessing, tuning and validation of the learners and the baselines."""
        return Comparison(self.experiment, self._own)

    @cached_property
    def drivers(self) -> Drivers:
        """What BART relies on, and whether its chains agree."""
        return Drivers(self.comparison)

    @cached_property
    def robustness(self) -> Robustness:
        """The comparison over time, on recent data and by area."""
        return Robustness(self.comparison)

    @cached_property
    def ladder(self) -> Ladder:
        """Accuracy as one kind of hindsight after another is taken away."""
        return Ladder(self.comparison)

    @cached_property
    def forward_test(self) -> ForwardTest:
        """Forecasts frozen at a past cut-off, and what became of them."""
        return forward_test(self.experiment)

    @cached_property
    def pipeline(self) -> Pipeline:
        """Forecasts for the on-going projects."""
        return Pipeline(self.experiment, self._assets)

    @cached_property
    def portfolio(self) -> Portfolio:
        """Single assets, what-ifs, approvals by year, and what to fund."""
        return Portfolio(self.pipeline)

    @cached_property
    def cards(self) -> ValuedCards:
        """For each asset of the list, or else each on-going project: its path, its reasons and its precedents."""
        if not self.settings.show_projects:
            raise UnsupportedError(HIDDEN)
        return ValuedCards(self.pipeline, self.pipeline.subject)

    def _variant(self, table: ProjectTable, own: tuple[Learner, ...]) -> Self:
        given = self.settings.model_fields_set - {"data"}  # the table takes its place
        study = type(self)(table, **{name: getattr(self.settings, name) for name in given})
        study._own, study._assets = own, self._assets
        return study

    def _path(self, assets: str | PathLike | pd.DataFrame | None) -> LaunchPath:
        return self.pipeline.subject if assets is None else self.pipeline.path_of(assets)

    def _forecast(self, path: LaunchPath) -> pd.DataFrame:
        return self.pipeline.describe(path).join(saved_values(path))

    def _facts(self) -> str:
        return f"{self.table.n_projects:,} projects, preset {self.settings.preset}, {self.settings.repeats} repeats"

    def __repr__(self) -> str:
        return f"<Study of {self.table.source.name}: {self._facts()}>"

    def _repr_html_(self) -> str:
        counts = self.audit.counts()[["phase", "succeeded", "failed", "ongoing", "rate"]]
        table = Markup(counts.to_html(index=False, na_rep="–", float_format="{:.0%}".format))
        return Markup("<p><strong>{}</strong>: {}</p>{}").format(self.table.source.name, self._facts(), table)


def _source(given: str | PathLike | pd.DataFrame) -> Path | pd.DataFrame:
    return given if isinstance(given, pd.DataFrame) else Path(given)
