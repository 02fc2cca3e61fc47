"""The columns of a table from the registry: what each means, and from when it was known."""

from analysis.data.columns import Column, Known, Role
from analysis.data.registry.features import NOW

DICTIONARIES, FINAL_FIELDS = "dictionaries removed", "final trial fields removed"

# Each with its label and its meaning.
_AT_START = {
    "all_comers": ("All comers", "The trials name no one disease, as in solid tumours or healthy people."),
    "randomised": ("Randomised", "The phase's first trial is randomised."),
    "blinded": ("Blinded", "The phase's first trial is masked."),
    "active_control": ("Active control", "The phase's first trial has an active comparator."),
    "monitored": ("Monitoring committee", "The phase's first trial says that it has a data monitoring committee."),
    "partnered": ("Partnered", "A second company takes part in the phase's first trial."),
    "biomarker": ("Selected by biomarker", "The title of the phase's first trial names a mutation or other marker."),
    "first_line": ("First line", "The title of the phase's first trial says that patients are untreated."),
    "pretreated": ("Pretreated patients", "The title of the phase's first trial says that other treatment has failed."),
    "biological": ("Biological", "The phase's first trial registers the drug as biological or genetic."),
    "combination": ("Other drugs in the trial", "The phase's first trial gives other drugs too, in any arm."),
}
_RECORD = {
    "trials": ("trials", "Company-led trials that had begun."),
    "patients": ("patients", "Patients in the trials that had ended."),
    "stops": ("stopped trials", "Trials that had been terminated."),
    "setbacks": ("setbacks", "Trials that had been terminated for want of efficacy or safety."),
    "positive": ("significant results", "Trials that had posted p < 0.05 on a primary outcome."),
    "negative": ("null results", "Trials that had posted tests of their primary outcomes, none significant."),
}
# These come twice: as they stood when the phase began, and with `NOW` as they stand on the table's day.
_STANDING = {
    f"{whose}_{name}": (f"{owner}'s {label}", note)
    for whose, owner in {"project": "Project", "molecule": "Drug"}.items()
    for name, (label, note) in _RECORD.items()
} | {
    "molecule_phase2_trials": ("Drug's phase II trials", "In any disease, with those in phase I/II."),
    "molecule_phase3_trials": ("Drug's phase III trials", "In any disease, with those in phase II/III."),
    "molecule_new_trials": ("Drug's new trials", "Company-led trials begun in the last two years."),
    "molecule_running": ("Drug's running trials", "Company-led trials that were running."),
    "molecule_academic_trials": ("Drug's academic trials", "Trials that gave the drug and were led by no company."),
    "molecule_new_academic_trials": ("Drug's new academic trials", "Those begun in the last two years."),
    "molecule_indications": ("Drug's indications", "The diseases in which it had been tried."),
    "molecule_passes": ("Drug's phases passed", "In any disease."),
    "molecule_years": ("Drug's years in trials", "Since its first trial in these records."),
    "molecule_marketed": ("Marketed elsewhere", "The drug had been approved for something, in an earlier year."),
    "company_trials": ("Sponsor's trials", "The phase I to III trials that the company had led."),
    "company_running": ("Sponsor's running trials", "Those that were running."),
    "company_phase3_trials": ("Sponsor's phase III trials", "Those in phase III."),
    "company_approvals": ("Sponsor's approvals", "Its projects that had been approved."),
    "indication_rival_trials": ("Rival trials", "Running trials of other drugs in the indication."),
    "indication_approvals": ("Approvals in the indication", "Projects in the indication that had been approved."),
}
_CURRENT = {
    "trial_running": ("Trial running", "A trial of the project is running."),
    "years_idle": ("Years without a trial", "Since the project's last trial ended."),
    "years_since_new_trial": ("Years since a new trial", "Since the latest trial in this phase began."),
    "phase_trials": ("Trials in this phase", "The project's trials in this phase so far."),
    "phase_running": ("Running trials in this phase", "Those that are running."),
    "phase_stopped": ("Stopped trials in this phase", "Those that were terminated."),
    "phase_randomised": ("Randomised trials in this phase", "Those that are randomised."),
    "phase_trials_added": ("Drug's trials since the phase began", "Company-led trials, in any disease."),
    "phase_academic_change": ("Change in academic interest", "In new academic trials, since the phase began."),
    "phase_share_of_drug": ("Share of the drug's running trials", "This phase's, over all the drug's plus 1."),
    "molecule_new_share_now": ("Share of the drug's trials that are new", "Its new trials, over all plus 1."),
    "molecule_running_share_now": ("Share of the drug's trials running", "Its running trials, over all plus 1."),
    "molecule_stop_share_now": ("Share of the drug's trials stopped", "Its terminated trials, over all plus 1."),
    "molecule_pass_share_now": ("Drug's passes for each indication", "Its phases passed, over its indications plus 1."),
    "molecule_new_unmarketed_now": ("New trials of an unapproved drug", "Its new trials, or 0 if it is marketed."),
    "company_approval_share_now": ("Sponsor's approval rate", "Its approvals, over its phase III trials plus 3."),
    "company_phase3_share_now": ("Sponsor's share of phase III", "Its phase III trials, over all its trials plus 3."),
    "planned_size": ("Planned size", "Of the largest running trial. It is known only for the day of an import."),
} | {name + NOW: (f"{label}, now", note) for name, (label, note) in _STANDING.items()}
_FINAL = {
    "final_size": ("Final size", "The patients that the phase's largest finished trial enrolled."),
    "final_years": ("Final length", "The years that the phase's longest finished trial took."),
    "final_stopped": ("Share of trials terminated", "Of the phase's trials, once one has ended."),
}
_LOOKED_UP = {
    "mechanism": ("Target", "What the drug acts on, according to ChEMBL today."),
    "product_type": ("Modality", "The kind of molecule, according to Open Targets today."),
    "mechanism_validated": ("Target validated", "Another drug for the target was approved before the phase began."),
    "in_dictionary": ("In today's dictionary", "Open Targets lists the drug, which it does for those that got far."),
}
_CATEGORIES = {
    "company": ("Sponsor", "The lead sponsor of the phase's first trial, as the registry names it today."),
    "indication": ("Indication", "The trials' conditions, resolved through the disease ontology."),
    "therapeutic_area": ("Therapeutic area", "The foremost of the ontology's areas for the disease."),
}

DESCRIBED = _CATEGORIES | _AT_START | _STANDING | _CURRENT | _FINAL | _LOOKED_UP
COLUMNS = (
    dict.fromkeys([*_AT_START, *_STANDING], Column(Role.FEATURE))
    | dict.fromkeys(["randomised", "blinded", "active_control", "biomarker"], Column(Role.FEATURE, is_choice=True))
    | dict.fromkeys(_CURRENT, Column(Role.FEATURE, Known.CURRENT))
    | dict.fromkeys(_FINAL, Column(Role.FEATURE, Known.EXPORT, step=FINAL_FIELDS))
    | dict.fromkeys(_LOOKED_UP, Column(Role.FEATURE, Known.EXPORT, step=DICTIONARIES))
    | dict.fromkeys(["mechanism", "product_type"], Column(Role.CATEGORY, Known.EXPORT, step=DICTIONARIES))
)
