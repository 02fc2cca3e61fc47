"""How a set of results shows itself in a notebook."""

import re
from functools import cached_property
from types import FunctionType

from markupsafe import Markup, escape


class Contents:
    """Displays as the list of what can be asked of it, so that showing it never starts a fit."""

    def _repr_html_(self) -> str:
        kind = type(self)
        entries = [_entry(name, member) for name, member in vars(kind).items() if _is_offered(name, member)]
        return Markup('<div class="pb"><p><strong>{}.</strong> {}</p><ul>{}</ul></div>').format(
            kind.__name__, _gist(kind), Markup().join(entries)
        )


def _is_offered(name: str, member: object) -> bool:
    return not name.startswith("_") and isinstance(member, FunctionType | property | cached_property)


def _entry(name: str, member: object) -> Markup:
    call = "()" if isinstance(member, FunctionType) else ""
    return Markup("<li><code>.{}{}</code>: {}</li>").format(name, call, _gist(member))


def _gist(documented: object) -> Markup:
    """The first paragraph of a docstring."""
    paragraph = (documented.__doc__ or "").partition("\n\n")[0]
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(paragraph))))
