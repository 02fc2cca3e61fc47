"""The rows of a CSV or TSV file."""

import csv
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from bs4 import UnicodeDammit

from analysis.data.reading.vocabulary import stage_and_status
from analysis.errors import InputError

TOP_ROWS = 100  # the header is among these
type Score = Callable[[Sequence[object]], int]  # how many of a row's cells are known headers

csv.field_size_limit(2**30)


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, with a remark if it is not Unicode, where one alphabet cannot be told from another."""
    order = sorted([encoding or "cp1252", "utf-8"], key=lambda name: not name.startswith("utf"))
    decoded = UnicodeDammit(content, user_encodings=order)
    if "\0" in (text := decoded.unicode_markup or ""):
        raise InputError("it is not text in a known encoding. If it is text, name that in the setting `encoding`.")
    if text.lstrip().startswith("<"):
        raise InputError("it is a web page or XML, whatever its name. Open it in Excel and save it as .xlsx or CSV.")
    remark = f"The text was read as {decoded.original_encoding}. If letters look wrong, set `encoding`, as in cp1250."
    return text, [] if str(decoded.original_encoding).startswith("utf") else [remark]


def split(text: str, score: Score) -> tuple[list[list[str]], str]:
    """The rows, and the delimiter: the one under which some row holds the most known headers."""

    def parsed(mark: str, end: int | None = None) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text[:end], None), delimiter=mark, skipinitialspace=mark != "\t")

    headers = {mark: max(islice(parsed(mark, 10**6), TOP_ROWS), key=score, default=[""]) for mark in ",;\t|"}
    mark = max(headers, key=lambda mark: (score(headers[mark]), len(headers[mark])))
    rows = [list(map(sys.intern, row)) for row in parsed(mark)]  # a value that recurs is then held once
    if score(header := headers[mark]) and header in rows:
        for at in range(rows.index(header) + 1, len(rows)):
            rows[at] = _fitted(rows[at], at + 1, len(header), mark)
    return rows, mark


def _fitted(row: list[str], number: int, width: int, mark: str) -> list[str]:
    """A row no wider than the header. A line of another width that names no phase or status is one note."""
    if "\n" in (whole := mark.join(row)):  # unlike prose, swallowed rows have their phases one above the other
        lines = [parts for line in whole.split("\n") if len(parts := line.split(mark)) > width / 2]
        stages = [{at for at, part in enumerate(parts) if stage_and_status(part)} for parts in lines]
        if any(above & below for above, below in pairwise(stages)) or [*map(len, lines)].count(width) > 1:
            raise InputError(f'a stray " in row {number} swallows the rows below it. Remove it, or close it.')
    if len(row) != width and any(row) and not any(map(stage_and_status, row)):
        return [whole]
    if any(row[width:]):
        raise InputError(f"row {number} has more cells than the header. A value that holds {mark!r} needs quotes.")
    return row[:width]
