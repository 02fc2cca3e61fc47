"""A Sphinx extension: maths without a network, and a pointer for whoever runs `jupyter-book build .` by hand."""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

# MathJax whole is 24 MB. This one file draws formulas as SVG, and needs no fonts.
_MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg.js"


def setup(app: Sphinx) -> dict[str, Any]:
    if Path(app.srcdir, "notebooks").is_dir():
        sys.exit("The chapters have to run first. Use `phasebook build` (or `make book`), which calls Jupyter Book.")
    app.connect("config-inited", _link_mathjax)
    app.connect("build-finished", _copy_mathjax)
    return {"parallel_read_safe": True}


def _link_mathjax(_: Sphinx, config: Config) -> None:
    config.mathjax_path = Path(_MATHJAX).name


def _copy_mathjax(app: Sphinx, failure: Exception | None) -> None:
    if failure is None:
        shutil.copy(str(distribution("sphinx-mathjax-offline").locate_file(_MATHJAX)), Path(app.outdir, "_static"))
