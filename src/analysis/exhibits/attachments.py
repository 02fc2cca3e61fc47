"""Files that travel inside a page, as data URIs. `data-file` tells `analysis.publish` where each belongs."""

import base64
from pathlib import PurePosixPath

import pandas as pd
from markupsafe import Markup

from analysis.data.export import encoded
from analysis.exhibits import tables

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".svg": "image/svg+xml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def link(path: str, content: bytes, text: str) -> Markup:
    """A link that downloads the file."""
    return Markup('<a {} download="{}">{}</a>').format(_source("href", path, content), PurePosixPath(path).name, text)


def image(path: str, content: bytes, alt: str, width: float) -> Markup:
    return Markup('<img {} alt="{}" style="width:{:.0f}px">').format(_source("src", path, content), alt, width)


def csv(data: pd.DataFrame) -> bytes:
    """A frame with its index, under one row of headers."""
    flat = tables.flatten(data)
    return encoded(flat.set_axis([tables.joined(name) for name in flat.columns], axis="columns"), ".csv")


def _source(attribute: str, path: str, content: bytes) -> Markup:
    media_type, text = _MEDIA_TYPES[PurePosixPath(path).suffix], base64.b64encode(content).decode()
    return Markup(f'data-file="{path}" {attribute}="data:{media_type};base64,{text}"')
