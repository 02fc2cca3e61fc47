"""The paper's comparison: choose once a phase, then validate on repeated random splits."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from analysis.contents import Contents
from analysis.data.support import too_thin
from analysis.data.table import ProjectTable
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.features.names import feature_label
from analysis.models.learners import DISCR, ENSEMBLE, HIST, Learner, bart, base_learners
from analysis.models.probit import coefficients
from analysis.validation.results import Results
from analysis.validation.selection import Choice, Selection
from analysis.validation.splits import Protocol, Split
from analysis.validation.workbench import Recipe, Workbench

if TYPE_CHECKING:
    from statsmodels.discrete.discrete_model import ProbitResults


class Comparison(Contents):
    """The learners and the baselines on one table.

    Args:
        own: A user's learners, which join the built-in ones.
    """

    def __init__(self, experiment: Experiment, own: Sequence[Learner] = ()) -> None:
        self.experiment, self._own = experiment, own
        self._selections: dict[tuple[Learner, ...], Selection] = {}
        self._results: dict[tuple[object, ...], Results] = {}

    @cached_property
    def protocol(self) -> Protocol:
        """The paper's rules of validation."""
        return Protocol.from_settings(self.experiment.settings)

    @cached_property
    def bart(self) -> Learner:
        """BART, whether or not it is among the learners."""
        return bart(self.experiment.settings.bart_engine)

    @cached_property
    def learners(self) -> list[Learner]:
        """The learners that are compared."""
        known = base_learners(self.experiment.settings.bart_engine) | {ENSEMBLE.name: ENSEMBLE}
        return [*(known[name] for name in self.experiment.settings.models), *self._own]

    @property
    def _entrants(self) -> list[Learner]:
        # The baselines cost next to nothing while a split's matrices are at hand, and would otherwise rebuild them.
        return [*self.learners, DISCR, HIST]

    @cached_property
    def thin_phases(self) -> dict[str, str]:
        """The phases that were asked for and cannot be modelled, with the reason."""
        table = self.experiment.table
        return {phase: reason for phase in self.experiment.settings.phases if (reason := too_thin(table, phase))}

    @property
    def phases(self) -> list[str]:
        """The phases that are modelled."""
        phases: list[str] = [phase for phase in self.experiment.settings.phases if phase not in self.thin_phases]
        if not phases:
            raise UnsupportedError(" ".join(self.thin_phases.values()))
        return phases

    def select(self, learners: Sequence[Learner]) -> Selection:
        """Preprocessing and tuning for each phase, chosen on the training rows of its first split."""
        if (key := tuple(learners)) not in self._selections:
            self._selections[key] = Selection(self.experiment, self.splits(1), learners).run()
        return self._selections[key]

    def choices(self, learners: Sequence[Learner]) -> dict[str, list[Choice]]:
        """For each phase, what `select` chose for each learner."""
        chosen = self.select(learners).choices
        return {split.phase: [by_name[one.name] for one in learners] for split, by_name in chosen.items()}

    def splits(self, repeats: int, protocol: Protocol | None = None) -> list[Split]:
        """Random splits of each phase."""
        return [Split(protocol or self.protocol, phase, repeat) for phase in self.phases for repeat in range(repeats)]

    def validate(self, learners: Sequence[Learner], splits: Sequence[Split], title: str = "Validating") -> Results:
        """The learners, as chosen for each phase, on the splits."""
        if (key := (*learners, *splits)) not in self._results:
            choices = self.choices(learners)
            self._results[key] = Results.fit(self.experiment, {split: choices[split.phase] for split in splits}, title)
        return self._results[key]

    @cached_property
    def models(self) -> Results:
        """All learners on the random splits."""
        splits = self.splits(self.experiment.settings.repeats)
        return self.validate(self._entrants, splits, "Validating the learners").only(self.learners)

    @cached_property
    def baselines(self) -> Results:
        """BART, DISCR and HIST on the same splits."""
        splits = self.splits(self.experiment.settings.repeats)
        return self.validate([self.bart, DISCR, HIST], splits, "Validating BART and the baselines")

    def trials(self) -> pd.DataFrame:
        """Every missing-value method, selector and hyperparameter that was tried."""
        trials = self.select(self._entrants).trials
        return trials[trials["model"] != DISCR.name].drop(columns="repeat").reset_index(drop=True)

    def chosen(self) -> pd.DataFrame:
        """What each single learner gets in each phase."""
        return self.select(self._entrants).chosen()

    def ranking(self) -> pd.DataFrame:
        """The learners by their mean AUC over the phases. `models.standings()` tells which of them tie."""
        return self.models.standings().drop(columns=["gap", "gap_low", "gap_high"])

    def discr_fits(self) -> dict[str, ProbitResults]:
        """DISCR as a statsmodels fit, on the standardised training rows of each phase's first split."""
        fits = self.experiment.map(_discr_fit, [(split,) for split in self.splits(1)], "Fitting DISCR")
        return dict(zip(self.phases, fits, strict=True))

    def discr_coefficients(self, fits: Mapping[str, ProbitResults] | None = None) -> pd.DataFrame:
        """The terms of `discr_fits`, or of other `fits` by phase, per standard deviation of each feature."""
        tables = [coefficients(fit).assign(phase=phase) for phase, fit in (fits or self.discr_fits()).items()]
        terms = pd.concat(tables, ignore_index=True)
        return terms.assign(label=[feature_label(self.experiment.table, name) for name in terms["feature"]])


def _discr_fit(table: ProjectTable, split: Split) -> ProbitResults:
    bench, recipe = Workbench(table, split), Recipe(DISCR)
    model = bench.fit(recipe)
    scaled = model["scale"].transform(bench.matrices(recipe)[0])
    features = pd.DataFrame(scaled, columns=bench.frames[0].columns[bench.columns(recipe)])
    return model["model"].to_statsmodels(features, bench.passed)
