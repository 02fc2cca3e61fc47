"""Reading a notebook and its parameters, and forking it."""

import ast
import re
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from analysis.errors import InputError
from analysis.settings import Settings

FORMATS = {".ipynb": "ipynb", ".py": "py:percent"}
TITLE = re.compile(r"^# (.+)", re.MULTILINE)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read(path: Path) -> NotebookNode:
    """The notebook, without outputs, set to Python's standard kernel whichever one it was saved with."""
    kind = _format(path)
    try:
        notebook = jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt=kind)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"{path} is not a notebook: {str(error).splitlines()[0]}") from None
    # A cell injected by an earlier run stays as plain code, so its values hold unless this run gives others.
    injected = [cell for cell in notebook.cells if "injected-parameters" in cell.metadata.get("tags", [])]
    if injected and (own := _parameters_cell(notebook)):
        own.source += "\n" + injected[0].source
        notebook.cells.remove(injected[0])
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    return notebook


def title(notebook: NotebookNode) -> str | None:
    """The first top-level heading."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = TITLE.search(prose)
    return heading[1] if heading else None


def title_in(chapter: Path) -> str | None:
    """The same for a chapter's file, without parsing it."""
    heading = re.search(r"^# # (.+)", chapter.read_text(encoding="utf-8"), re.MULTILINE)
    return heading[1] if heading else None


def parameters(notebook: NotebookNode) -> dict[str, ast.expr]:
    """What the parameters cell assigns to each name."""
    cell = _parameters_cell(notebook)
    try:
        statements = ast.parse(cell.source).body if cell else []
    except SyntaxError as error:
        raise InputError(f"The notebook's parameters cell is not plain Python: {error}") from None
    assigned = {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                assigned[name] = value
    return assigned


def given(settings: Settings) -> dict[str, Any]:
    """The settings that someone chose, as a notebook's parameters."""
    return settings.model_dump(mode="json", include=settings.model_fields_set)


def fork(source: Path, target: Path, settings: dict[str, Any]) -> None:
    """Copy a notebook to a new file, with `settings` written into its parameters cell."""
    kind = _format(target)
    if target.name == "analysis.py":
        raise InputError(
            "A file called analysis.py would hide Phasebook's own `analysis` package. Choose another name."
        )
    notebook = read(source)
    if settings:
        _remember(notebook, settings)
    for cell in notebook.cells:
        cell.source = cell.source.replace(f'Page("{source.stem}",', f"Page({target.name!r},")
    text = jupytext.writes(notebook, fmt=kind)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{target} exists already, and a fork never overwrites. Choose another name.") from None


def _remember(notebook: NotebookNode, settings: dict[str, Any]) -> None:
    cell = _parameters_cell(notebook)
    if cell is None:
        raise InputError("The notebook has no cell tagged `parameters` to write the settings into.")
    lines = cell.source.splitlines()
    for name, value in settings.items():
        blank = [number for number, line in enumerate(lines) if line.startswith(f"{name} = None")]
        if blank:
            lines[blank[-1]] = lines[blank[-1]].replace("= None", f"= {value!r}", 1)
        else:
            lines.append(f"{name} = {value!r}")
    cell.source = "\n".join(lines)


def _parameters_cell(notebook: NotebookNode) -> NotebookNode | None:
    return next((cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])), None)


def _format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"A notebook's name ends in .ipynb or .py, and {path} does not.")
    return FORMATS[path.suffix.lower()]
