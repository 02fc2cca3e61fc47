"""Markdown templates whose values always stay text."""

import re
from string import Formatter
from typing import Any

import pandas as pd
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

DASH = "–"
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_SLOT = re.compile(r"PHASEBOOKSLOT(\d+)X")


def is_missing(value: object) -> bool:
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def show(value: Any, spec: str = "") -> str:
    """A value as a reader sees it: a dash if it is missing, and a list in words.

    >>> show(0.8312, ".2f"), show(float("nan"), ".2f"), show(["I", "II", "III"])
    ('0.83', '–', 'I, II and III')
    """
    if isinstance(value, list | tuple):
        items = [show(item, spec) for item in value]
        return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
    if isinstance(value, float) and spec:
        spec = re.sub(r"^(\+?)(?=[,.])", r"\1z", spec)  # never "-0.00"
    return DASH if is_missing(value) else format(value, spec)


def inline(template: str, /, **values: Any) -> Markup:
    """A phrase as HTML. It keeps its formatting when it is a value in another template, or a cell in a table.

    >>> inline("**{name}** scores {auc:.2f}", name="<b>*x*", auc=0.8312)
    Markup('<strong>&lt;b&gt;*x*</strong> scores 0.83')
    """
    return _Template(_MARKDOWN.renderInline).fill(template, values)


def message(text: str) -> Markup:
    """One of Phasebook's own messages, with its `names` set as code and all else as typed.

    >>> message("Needs `molecule`, not <b>")
    Markup('Needs <code>molecule</code>, not &lt;b&gt;')
    """
    return Markup(re.sub(r"`(\w+)`", r"<code>\1</code>", str(escape(text))))


def block(template: str, /, **values: Any) -> Markup:
    """Paragraphs, lists and headings as HTML."""
    return _Template(_MARKDOWN.render).fill(template, values)


class _Template(Formatter):
    """Renders the Markdown around empty slots and fills them afterwards, so that no value is ever parsed."""

    def __init__(self, render: Any) -> None:
        self.render = render
        self.slots: list[str] = []

    def format_field(self, value: Any, format_spec: str) -> str:
        self.slots.append(value if isinstance(value, Markup) else escape(show(value, format_spec)))
        return f"PHASEBOOKSLOT{len(self.slots) - 1}X"

    def fill(self, template: str, values: dict[str, Any]) -> Markup:
        html = self.render(self.vformat(template, (), values))
        return Markup(_SLOT.sub(lambda slot: self.slots[int(slot[1])], html))
