"""The sheet that lets a workbook travel without the book: what its numbers mean, and how they were made."""

import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version

import pandas as pd

from analysis.forecast.accuracy import Accuracy
from analysis.forecast.scorer import LITERATURE, PLAIN

METHODS = {
    "phasebook": "The base rate, moved towards a model of all phases as far as earlier tests bore the model out.",
    "paper": "BART learned from decided projects after 5NN imputation, as in Munos, Niederreiter and Riccaboni (2020).",
    PLAIN: "The success rate of the phase's few decided projects, drawn towards the literature's.",
    LITERATURE: "The published studies' success rate, as the table cannot give one.",
}
COLUMNS = {
    "p_success": "The model's chance of passing the current stage.",
    "p_low, p_high": "Its 95% interval.",
    "p_base, n_base": "The base rate of that stage, and the number of decided projects behind it.",
    "p_phase1 to p_review": "The chance of passing each remaining stage once it is reached, overrides included.",
    "p_approval": "Their product, with its own interval.",
    "model_phase1 to model_approval": "Where there are overrides, the same without them.",
    "launch_year": "The calendar year of the launch, if there is one, at each stage's mean length.",
    "rnpv": "Risk-adjusted net present value, in `money_unit`.",
    "p_benchmark": "The past success rate of the indication in this phase; failing that, of its area or the phase.",
    "p_paper": "The probability of passing the current phase by the paper's method.",
    "caution": "Values that no decided project has had.",
    "as_of": "The day from which time runs.",
    "model_id, inputs_id, terms_id": "Hashes by which a later forecast tells what has changed.",
}
CONDITIONAL = "Probabilities are of success given that the phase is decided. Projects that linger may fare worse."
SIMULATED = "Simulated data: the model has learned from no real drug or company. Do not decide on these numbers."


def about(accuracy: Accuracy, phases: Sequence[str], remarks: Sequence[str]) -> pd.DataFrame:
    """Lines of `section`, `item` and `value`, with the `remarks` on how a list was read."""
    table, settings = accuracy.experiment.table, accuracy.experiment.settings
    used = {phase: accuracy.scorer.bases[phase] for phase in phases}
    at_filing = table.source.phase3_ends_at == "filing"
    sections: dict[str, Mapping[str, object]] = {
        "Data": {
            "Warning": table.source.simulated and SIMULATED,
            "Caveat": table.source.caveat,
            "Trained on": table.source.name,
            "Known at": table.known_at and f"{table.known_at:%Y-%m-%d}",
            "Credit": table.source.credit,
            "Hash": table.fingerprint,
        },
        "Notes": {f"Note {n}": note for n, note in enumerate([*accuracy.scorer.notes, *remarks], start=1)},
        "Method": {f"Phase {phase}": f"{method}. {METHODS[method]}" for phase, method in used.items()}
        | {
            "Review": f"{settings.review_success:.1%} of filings pass." if at_filing else "Part of phase III.",
            "Undecided projects": accuracy.is_conditional and CONDITIONAL,
            "Version": f"Phasebook {version('phasebook')}",
        },
        "Accuracy": dict(statement.split(": ", 1) for statement in accuracy.statements(phases))
        | {"Caveat": table.source.forward_caveat},
        "Columns": COLUMNS,
        "Settings": {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in settings.model_dump(mode="json", exclude={"jobs", "scheduler"}).items()
        },
    }
    lines = [(section, item, value) for section, items in sections.items() for item, value in items.items() if value]
    return pd.DataFrame(lines, columns=["section", "item", "value"])
