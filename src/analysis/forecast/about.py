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
    "p_success": "The probability of passing the current phase.",
    "p_low, p_high": "Its 95% interval. This is the model's uncertainty; it does not cover a wrong model.",
    "p_approval": "The probability of passing every remaining step to approval, with its own interval.",
    "p_benchmark": "The past success rate of the indication in this phase; failing that, of its area or the phase.",
    "p_paper": "The probability of passing the current phase by the paper's method.",
    "caution": "Values that no decided project has had. A new company or indication takes its parent's record.",
}
CONDITIONAL = "Probabilities are of success given that the phase is decided. Projects that linger may fare worse."
SIMULATED = "Simulated data: the model has learned from no real drug or company. Do not decide on these numbers."


def about(accuracy: Accuracy, phases: Sequence[str]) -> pd.DataFrame:
    """Lines of `section`, `item` and `value`."""
    table, settings = accuracy.experiment.table, accuracy.experiment.settings
    used = {phase: accuracy.scorer.bases[phase] for phase in phases}
    at_filing = table.source.phase3_ends_at == "filing"
    sections: dict[str, Mapping[str, object]] = {
        "Data": {
            "Warning": table.source.simulated and SIMULATED,
            "Trained on": table.source.name,
            "Known at": table.known_at and f"{table.known_at:%Y-%m-%d}",
            "Credit": table.source.credit,
            "Hash": table.fingerprint,
        },
        "Method": {f"Phase {phase}": f"{method}. {METHODS[method]}" for phase, method in used.items()}
        | {
            "Review": f"{settings.review_success:.1%} of filings pass." if at_filing else "Part of phase III.",
            "Undecided projects": accuracy.is_conditional and CONDITIONAL,
            "Version": f"Phasebook {version('phasebook')}",
        },
        "Accuracy": dict(statement.split(": ", 1) for statement in accuracy.statements(phases)),
        "Columns": COLUMNS,
        "Settings": {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in settings.model_dump(mode="json", exclude={"jobs", "scheduler"}).items()
        },
    }
    lines = [(section, item, value) for section, items in sections.items() for item, value in items.items() if value]
    return pd.DataFrame(lines, columns=["section", "item", "value"])
