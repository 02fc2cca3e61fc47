"""A DataFrame as an HTML table, plain or searchable."""

import re
from collections.abc import Callable, Hashable, Mapping
from itertools import groupby
from typing import Any

import pandas as pd
from markupsafe import Markup, escape

from analysis.exhibits.text import DASH, is_missing, show

type Format = str | Callable[[Any], str]
type Formats = Format | Mapping[Hashable, Format] | None

_LONGEST_UNBROKEN = 26
_INTERVAL = re.compile(r"\([^\s()<>]+ to [^\s()<>]+\)")


def flatten(frame: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Turn an index that says something into columns, and drop one that only counts rows."""
    frame = pd.DataFrame(frame)
    if frame.index.names == [None] and (frame.empty or pd.api.types.is_integer_dtype(frame.index)):
        return frame.reset_index(drop=True)
    return frame.rename_axis([name or "" for name in frame.index.names]).reset_index(allow_duplicates=True)


def plain_table(frame: pd.DataFrame, formats: Formats) -> Markup:
    """Every row, with numbers set to the right. The first level of a nested index heads a group of rows."""
    flat = flatten(frame)
    columns, headings = _cells(flat, formats), [""] * len(flat)
    if frame.index.nlevels > 1:
        name = escape(joined(flat.columns[0]))
        prefix = "Phase " if name == "Phase" else f"{name}: " if name else ""
        flat, headings = flat.iloc[:, 1:], [prefix + label for label in columns.pop(0)]
    kinds = [_kind(column, cells) for (_, column), cells in zip(flat.items(), columns, strict=True)]
    lines = []  # a line for each cell, or the book's search would run their words together
    for heading, rows in groupby(zip(headings, *columns, strict=True), key=lambda row: row[0]):
        if heading:
            lines.append(f'<tr><th class="heading" scope="rowgroup" colspan="{len(kinds)}"><b>{heading}</b></th></tr>')
        for _, *cells in rows:
            lines += ["<tr>", *map(_cell, kinds, cells, strict=True), "</tr>"]
    head, body = _header(flat.columns, kinds), "\n".join(lines)
    return Markup(f'<table class="pb-table"><thead>{head}</thead>\n<tbody>{body}</tbody></table>')


def searchable_table(frame: pd.DataFrame, formats: Formats) -> Markup:
    """Every row, a page at a time. Formatted numbers sort by their value, which rides in a hidden column."""
    import itables  # slow to import, and few pages need it

    flat = flatten(frame)
    numbers = [position for position, (_, column) in enumerate(flat.items()) if _is_number(column)]
    ranks = [flat.iloc[:, position].rank(method="dense").fillna(0).astype(int).tolist() for position in numbers]
    rows = pd.DataFrame(dict(enumerate(_cells(flat, formats) + ranks)))
    rows.columns = [str(escape(joined(name))) for name in flat.columns] + [""] * len(numbers)
    hidden = list(range(flat.shape[1], rows.shape[1]))
    definitions = [{"targets": hidden, "visible": False, "searchable": False}] + [
        {"targets": shown, "orderData": rank, "className": "number"}
        for shown, rank in zip(numbers, hidden, strict=True)
    ]
    html = itables.to_html_datatable(
        rows,
        allow_html=True,  # the cells are escaped already
        connected=False,
        maxBytes=0,
        maxColumns=0,
        showIndex=False,
        columnDefs=definitions,
        order=[],
        classes="pb-table compact",
        style="width:100%",
        text_in_header_can_be_selected=False,  # or only the arrow beside a header would sort
        display_logo_when_loading=False,
    )
    return Markup(html)


def joined(name: Hashable) -> str:
    """A column's name on one line, however many levels it has."""
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def _kind(column: pd.Series, cells: list[str]) -> str:
    """The CSS class of a column. Long text may wrap, and an estimate may before its interval."""
    if _is_number(column):
        return "number"
    if any(len(_INTERVAL.sub("", cell)) > _LONGEST_UNBROKEN for cell in cells):
        return "words"
    return "estimate" if any(map(_INTERVAL.search, cells)) else "short"


def _cell(kind: str, text: str) -> str:
    return f'<td class="{kind}">' + _INTERVAL.sub(r'<span class="interval">\g<0></span>', text) + "</td>"


def _cells(frame: pd.DataFrame, formats: Formats) -> list[list[str]]:
    """The escaped text of each cell, column by column."""
    columns = []
    for name, column in frame.items():
        write = _writer(_format_of(name, column, formats))
        columns.append([DASH if is_missing(value) else str(escape(write(value))) for value in column.tolist()])
    return columns


def _format_of(name: Hashable, column: pd.Series, formats: Formats) -> Format | None:
    if isinstance(formats, Mapping):
        keys = (name, *reversed(name)) if isinstance(name, tuple) else (name,)
        if chosen := next((formats[key] for key in keys if key in formats), None):
            return chosen
    elif formats and pd.api.types.is_float_dtype(column):
        return formats
    return "d" if pd.api.types.is_integer_dtype(column) and joined(name).lower().endswith("year") else None


def _writer(chosen: Format | None) -> Callable[[Any], str]:
    if isinstance(chosen, str):
        return chosen.format if "{" in chosen else lambda value: show(value, chosen)
    return chosen or _by_type


def _by_type(value: Any) -> str:
    match value:
        case str():
            return value
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.2f}"
        case pd.Timestamp():
            return f"{value:%Y-%m-%d}"
    return show(value)


def _header(columns: pd.Index, kinds: list[str]) -> str:
    rows = []
    for level in range(1, columns.nlevels):
        groups = [(key[-1], len(list(run))) for key, run in groupby(name[:level] for name in columns)]
        rows.append("\n".join(f'<th class="group" colspan="{span}">{escape(label)}</th>' for label, span in groups))
    names = zip(kinds, columns.get_level_values(-1), strict=True)
    rows.append("\n".join(f'<th scope="col" class="{kind}">{escape(name)}</th>' for kind, name in names))
    return "\n".join(f"<tr>{row}</tr>" for row in rows)
