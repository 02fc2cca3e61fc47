"""Jupyter Book, in a process of its own because Sphinx takes over logging and docutils for good."""

import os
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from analysis.publish import BuildError

# It imports first and then waits for a folder, so that it can start while the chapters still run.
_SCRIPT = """
import gc, importlib, os, sys
gc.set_threshold(100_000)
from sphinx.application import builtin_extensions
for name in (*builtin_extensions, "jupyter_book.sphinx", "myst_nb.sphinx_ext", "sphinx_book_theme", "sphinx_design"):
    importlib.import_module(name)
from jupyter_book.cli.main import main
if folder := os.fsdecode(sys.stdin.buffer.read()):
    main(["build", "-q", folder])
"""


class Compiler:
    """Compiles one book."""

    def start(self) -> None:
        """Begin the imports ahead of need."""
        _ = self._process

    def compile(self, folder: Path) -> str:
        """Write `_build/html` inside `folder`, and return the warnings."""
        messages = self._process.communicate(os.fsencode(folder))[1].decode(errors="replace").strip()
        if self._process.returncode:
            raise BuildError(f"Jupyter Book failed:\n{messages.split('Traceback')[0].strip() or messages}")
        return messages

    def close(self) -> None:
        """Stop it, until it is next needed."""
        if process := vars(self).pop("_process", None):
            with process:
                process.kill()

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT],
            env=os.environ | {"NO_COLOR": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
