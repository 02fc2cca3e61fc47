"""Which of Phasebook's columns each header stands for."""

from collections.abc import Mapping, Sequence

from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import WORDS, column_name, spellings, squeezed
from analysis.errors import InputError
from analysis.settings import suggest

KNOWN = {column: spellings(column) for column in WORDS["headers"]}
# The analyses add columns of these names to a table's rows, so a feature must go by another.
RESERVED = ("passed", "fate", "cutoff", "window", "group", "fold", "paper", "phasebook", "similarity", "years_in_phase")


def count_known(row: Sequence[object], mapped: Mapping[str, str]) -> int:
    """How many of Phasebook's columns this row would name if it were the header."""
    cells = {squeezed(cell) for cell in row if isinstance(cell, str)}
    wanted = KNOWN | {column: [squeezed(header)] for column, header in mapped.items()}
    return sum(not cells.isdisjoint(headers) for headers in wanted.values())


def name_columns(columns: Sequence[Cells], mapped: Mapping[str, str], strict: bool) -> dict[str, Cells]:
    """Each column that has a header, under Phasebook's name for it. If `strict`, all `mapped` headers must be there."""
    left: dict[str, Cells] = {}
    for cells in columns:
        key = squeezed(cells.header)
        if key and key in left and cells.values and left[key].values:
            raise InputError(f"two columns have the same header: {left[key].header!r} and {cells.header!r}.")
        if key and (cells.values or key not in left):
            left[key] = cells
    named = {}
    for column, header in mapped.items():
        if squeezed(header) in left:
            named[column_name(column)] = left.pop(squeezed(header))
        elif strict:
            hint = suggest(header, [cells.header for cells in left.values()])
            raise InputError(f"the setting `columns` takes {column} from {header!r}, which is not a header.{hint}")
    for column, headers in KNOWN.items():
        found = [header for header in headers if header in left]
        if found and column not in named:
            _refuse_a_choice(column, [left[header] for header in found], exact=found[0] == headers[0])
            named[column] = left.pop(found[0])
    for cells in left.values():
        name = column_name(cells.header)
        named[f"own_{name}" if name in (*RESERVED, *KNOWN, *named) else name] = cells
    return named


def missing_column(column: str, columns: Sequence[Cells]) -> InputError:
    """The error for a required column that no header stands for."""
    headers = ", ".join(repr(cells.header[:40]) for cells in columns[:30] if cells.header) or "missing"
    return InputError(
        f"no column gives the {column}. Its headers are {headers}.\n"
        f"If one of them does, say so in study.yml:\ncolumns:\n  {column}: HEADER"
    )


def lists_trials(columns: Sequence[Cells]) -> bool:
    """Whether a header speaks of trials."""
    return not {squeezed(cells.header) for cells in columns}.isdisjoint(map(squeezed, WORDS["trial_headers"]))


def _refuse_a_choice(column: str, rivals: list[Cells], exact: bool) -> None:
    """Outcomes hang on these two columns, so they are never picked by a preference."""
    if column in ("phase", "status") and len(rivals) > 1 and not exact:
        raise InputError(
            f"{' and '.join(repr(cells.header) for cells in rivals)} could each give the {column}. "
            f"Choose in study.yml:\ncolumns:\n  {column}: {rivals[0].header}"
        )
