"""A searchable card for each project, as HTML that needs nothing else. Python computes; the scripts here only show."""

import json
import re
from importlib.resources import files
from typing import Any, Protocol

import pandas as pd
from markupsafe import Markup

# Each module after those that it imports. A page at a `file://` address cannot load modules, so they become one.
_SCRIPTS = ("dom", "store", "weigh", "sliders", "waterfall", "card", "finder", "main")
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)
_DECIMALS = {"points": 2, "years": 2, "launch_time": 4}
_USUAL_DECIMALS = 6


class Deck(Protocol):
    """What a page needs of `analysis.decisions.cards.ValuedCards`."""

    def tables(self, with_table_rows: bool = True) -> dict[str, pd.DataFrame]: ...
    def facts(self) -> dict[str, Any]: ...
    def notes(self, with_table_rows: bool = True) -> list[str]: ...
    def launches_by_year(self) -> pd.DataFrame: ...
    def defaults(self) -> pd.DataFrame: ...


def markup(
    cards: Deck, *, page_size: int, has_totals: bool, first: int | None = None, with_table_rows: bool = True
) -> Markup:
    """The list of projects and their cards.

    Args:
        has_totals: Whether the projects are one portfolio, whose totals follow the sliders.
        first: The position of the project whose card is open to begin with.
        with_table_rows: Whether to include trials and precedents, which are rows of the training table.
    """
    tables = {
        name: {column: _column(values) for column, values in frame.items() if _says_something(values)}
        for name, frame in cards.tables(with_table_rows).items()
    }
    options = {"page_size": page_size, "has_totals": has_totals, "has_precedents": with_table_rows}
    book = cards.facts() | options | {"first": -1 if first is None else first, "tables": tables}
    # With no `<` in it, no name can close the element.
    data = json.dumps(book, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    script = "".join(_IMPORT.sub("", resource(f"{name}.js")) for name in _SCRIPTS)
    return Markup(
        '<style>{}</style><div class="cards"><script type="application/json">{}</script>'
        "<noscript>The cards need JavaScript. Open this file in a browser.</noscript></div>"
        '<script type="module">{}</script>'
    ).format(*map(Markup, (resource("cards.css"), data, script)))


def resource(name: str) -> str:
    """A script or a style sheet in this folder."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _says_something(values: pd.Series) -> bool:
    return values.name == "position" or bool(values.notna().any())


def _column(values: pd.Series) -> list[float | None] | dict[str, list]:
    """Numbers as a list. Text as its distinct values, and for each row the place of its own; -1 for a blank."""
    if pd.api.types.is_numeric_dtype(values):
        rounded = values.round(_DECIMALS.get(str(values.name), _USUAL_DECIMALS))
        return rounded.astype(object).where(values.notna(), None).tolist()
    codes, texts = pd.factorize(values)
    texts = texts.strftime("%Y-%m") if isinstance(texts, pd.DatetimeIndex) else texts.astype(str)
    return {"texts": texts.tolist(), "codes": codes.tolist()}
