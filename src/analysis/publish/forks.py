"""What a user's own notebook may hold that a book cannot: pictures kept elsewhere, and live widgets."""

import base64
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote

from markupsafe import escape
from nbformat import NotebookNode

_MARKDOWN_IMAGE = re.compile(r'!\[(?P<alt>[^\]]*)\]\(\s*<?(?P<source>[^)>"]+?)>?(?:\s+"[^"]*")?\s*\)')
_HTML_IMAGE = re.compile(r"""(?P<opening><img\b[^>]*?\bsrc=)(?P<quote>["'])(?P<source>.+?)(?P=quote)""", re.IGNORECASE)
_WIDGET = "application/vnd.jupyter.widget-view+json"


def make_whole(notebook: NotebookNode, folder: Path) -> None:
    """Put attached pictures and those in `folder` into the text. Drop widgets, which load scripts from the network."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            _embed_images(cell, folder)
        elif cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _WIDGET not in output.get("data", {})]


def _embed_images(cell: NotebookNode, folder: Path) -> None:
    def markdown(found: re.Match[str]) -> str:
        uri = _data_uri(found["source"], cell, folder)
        return f'<img src="{uri}" alt="{escape(found["alt"])}">' if uri else found[0]

    def html(found: re.Match[str]) -> str:
        uri = _data_uri(found["source"], cell, folder)
        return f'{found["opening"]}"{uri}"' if uri else found[0]

    cell.source = _MARKDOWN_IMAGE.sub(markdown, _HTML_IMAGE.sub(html, cell.source))


def _data_uri(source: str, cell: NotebookNode, folder: Path) -> str | None:
    if source.startswith("attachment:"):
        bundle = cell.get("attachments", {}).get(unquote(source.removeprefix("attachment:")), {})
        return next((f"data:{kind};base64,{''.join(''.join(data).split())}" for kind, data in bundle.items()), None)
    if source.startswith("data:"):
        return None
    path = folder / unquote(source)
    kind = mimetypes.guess_type(path.name)[0] or ""
    if kind.startswith("image/") and path.is_file():
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return None
