"""Projects derived from the trials in ClinicalTrials.gov: one for each drug and indication."""

from analysis.cache import Cache
from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries import load_dictionaries
from analysis.data.dictionaries.files import CREDIT
from analysis.data.registry import slice as cancer
from analysis.data.registry.columns import COLUMNS, DESCRIBED
from analysis.data.registry.derivation import derive
from analysis.data.registry.trials import Trials
from analysis.data.table import ProjectTable, Source
from analysis.settings.registry import RegistrySettings

__all__ = ["Trials", "load_cancer_slice", "project_table"]

HINDSIGHT = (
    "Earlier dates are rebuilt from today's records. Sponsors may since have edited a trial's title, design, "
    "conditions and their own name, ends count from the day they happened, and approval dates are estimates."
)


def load_cancer_slice(settings: RegistrySettings) -> ProjectTable:
    rules = RegistrySettings(**{name: getattr(settings, name) for name in RegistrySettings.model_fields})
    return Cache().fetch((cancer.NAME, rules), lambda: project_table(cancer.load_slice(), rules, cancer.NAME))


def project_table(
    studies: Studies, rules: RegistrySettings | None = None, name: str = "ClinicalTrials.gov"
) -> ProjectTable:
    """The projects in these records."""
    trials = derive(studies, load_dictionaries(), rules or RegistrySettings())
    return ProjectTable(trials.rows(), _source(studies, name), studies.known_at, events=trials)


def _source(studies: Studies, name: str) -> Source:
    caveat = (
        f"Outcomes are derived from ClinicalTrials.gov as of {studies.known_at:%Y-%m-%d}, not reported by sponsors."
    )
    if studies.filters:
        caveat += (
            f" The trials are a selection ({'; '.join(studies.filters)}), so a later phase can be missing, and these "
            "rates are not the industry's."
        )
    return Source(
        name=name,
        phase3_ends_at="approval",
        credit=f"ClinicalTrials.gov, U.S. National Library of Medicine. {CREDIT} Projects derived by Phasebook.",
        caveat=caveat,
        forward_caveat=HINDSIGHT,
        columns=COLUMNS,
        dates_its_columns=True,
        labels={column: label for column, (label, _) in DESCRIBED.items()},
        notes={column: note for column, (_, note) in DESCRIBED.items()},
    )
