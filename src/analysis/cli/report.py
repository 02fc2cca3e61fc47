"""A report for the terminal: titled sections of text and tables, in which users' text stays text."""

import pandas as pd
from rich.console import Console
from rich.table import Column, Table

type Sections = dict[str, str | pd.DataFrame]


def print_sections(sections: Sections) -> None:
    """Print each section under its title."""
    console = Console(markup=False, emoji=False, highlight=False, width=None if Console().is_terminal else 160)
    for title, content in sections.items():
        console.print(title, style="bold")
        console.print(content if isinstance(content, str) else _table(content), "")


def _table(frame: pd.DataFrame) -> Table | str:
    if frame.empty:
        return "None."
    sides = ["right" if dtype.kind == "i" else "left" for dtype in frame.dtypes]
    columns = (Column(name, justify=side, overflow="fold") for name, side in zip(frame, sides, strict=True))  # type: ignore[arg-type]
    table = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for row in frame.itertuples(index=False):
        table.add_row(*("" if pd.isna(cell) else f"{cell:,}" if isinstance(cell, int) else cell for cell in row))
    return table
