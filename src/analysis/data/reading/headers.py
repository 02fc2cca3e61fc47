"""Which of Phasebook's columns each header stands for."""

import re
from collections.abc import Mapping, Sequence

from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import WORDS, column_name, squeezed, stem_and_unit
from analysis.errors import InputError
from analysis.settings import Settings, suggest

type Spellings = Mapping[str, Sequence[str]]  # a column's name: its other headers, the likeliest first

_SIGNS = str.maketrans({"%": " pct ", "$": " usd ", "€": " eur ", "£": " gbp ", "¥": " jpy ", "#": " count "})


def count_known(row: Sequence[object], known: Spellings, mapped: Mapping[str, str]) -> int:
    """How many of Phasebook's columns this row would name if it were the header."""
    cells = {squeezed(cell[:100]) for cell in row if isinstance(cell, str)}
    wanted = {column: [column, *others] for column, others in known.items()} | {c: [h] for c, h in mapped.items()}
    return sum(not cells.isdisjoint(map(squeezed, headers)) for headers in wanted.values())


def name_columns(columns: Sequence[Cells], known: Spellings, settings: Settings, strict: bool) -> dict[str, Cells]:
    """Each column that has a header, under Phasebook's name for it. If `strict`, all mapped headers must be there."""
    left: dict[str, Cells] = {}
    for cells in columns:
        if (key := _key(cells.header)) in left and cells.values and left[key].values:
            raise InputError(f"two columns have the same header: {left[key].header!r} and {cells.header!r}.")
        if key and (cells.values or key not in left):
            left[key] = cells
    named = {}
    for column, header in settings.columns.items():
        if found := [key for key in left if key == _key(header)] or _under([header], left):
            named[column_name(column)] = left.pop(found[0])
        elif strict:
            hint = suggest(header, [cells.header for cells in left.values()])
            raise InputError(f"the setting `columns` takes {column} from {header!r}, which is not a header.{hint}")
    for column, others in known.items():
        if column not in named and (found := _under([column, *others], left)):
            if column in ("phase", "status") and len(found) > 1 and found[0] != column:  # outcomes hang on these two
                rivals = [left[key].header for key in found]
                raise InputError(
                    f"{' and '.join(map(repr, rivals))} could each give the {column}. "
                    f"Choose in study.yml:\ncolumns:\n  {column}: {rivals[0]}"
                )
            named[column] = left.pop(found[0])
    plain = [column_name(cells.header) for cells in left.values()]
    for name, cells in zip(plain, left.values(), strict=True):
        name = name if name and plain.count(name) == 1 else column_name(cells.header.translate(_SIGNS))
        named[f"own_{name}" if name in (*WORDS["reserved"], *known, *named) else name] = cells
    return named


def _key(header: str) -> str:
    """`Share (%)` and `Share ($)` are two columns. A row's number, under `#`, is none."""
    return squeezed(header.translate(_SIGNS)) if re.search(r"[^\W_]", header) else ""


def _under(headers: Sequence[str], left: Mapping[str, Cells]) -> list[str]:
    """The columns under these headers, in their order. A unit may follow, as in `Cost ($M)`."""
    forms = {key: (squeezed(c.header), squeezed(stem_and_unit(c.header)[0])) for key, c in left.items()}
    found = (key for header in map(squeezed, headers) for form in (0, 1) for key in left if forms[key][form] == header)
    return list(dict.fromkeys(found))
