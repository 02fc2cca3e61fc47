"""Whether there are enough decided projects to model."""

import pandas as pd

from analysis.data import schema
from analysis.data.table import ProjectTable

# With fewer, the folds inside a training set hold only one or two of the rarer outcome.
MIN_DECIDED = 60
MIN_OF_EACH = 15
FEWEST_ANONYMOUS = 5  # a figure for fewer projects would give theirs away


def too_few(decided: pd.DataFrame) -> str | None:
    """Why these decided rows cannot be modelled, or None if they can."""
    successes = int(schema.outcomes(decided).sum())
    failures = len(decided) - successes
    if len(decided) >= MIN_DECIDED and min(successes, failures) >= MIN_OF_EACH:
        return None
    return (
        f"{successes:,} succeeded and {failures:,} failed, where a model needs {MIN_DECIDED} decided projects "
        f"and {MIN_OF_EACH} of each outcome"
    )


def too_thin(table: ProjectTable, phase: str) -> str | None:
    """Why `phase` cannot be modelled, or None if it can."""
    reason = too_few(table.decided(phase))
    return reason and f"Phase {phase} is too small to model: {reason}."
