"""How a set of results shows itself in a notebook."""

import inspect
import re
from functools import cached_property

from markupsafe import Markup, escape


class Contents:
    """Displays as the list of what can be asked of it, so that showing it never starts a fit."""

    def _repr_html_(self) -> str:
        rows = [
            Markup('<tr><td><code>.{}</code></td><td style="text-align:left">{}</td></tr>').format(
                f"{name}()" if inspect.isfunction(member) else name, _gist(member)
            )
            for name, member in vars(type(self)).items()
            if not name.startswith("_")
            and (inspect.isfunction(member) or isinstance(member, property | cached_property))
        ]
        title = Markup("<p><strong>{}.</strong> {}</p>").format(type(self).__name__, _gist(type(self)))
        return title + Markup("<table>{}</table>").format(Markup().join(rows))


def _gist(documented: object) -> Markup:
    """The first paragraph of a docstring."""
    paragraph = (documented.__doc__ or "").partition("\n\n")[0]
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(paragraph))))
