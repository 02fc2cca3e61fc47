"""Execute a notebook with papermill, in a kernel that is already running."""

import ast
import logging
import textwrap
from pathlib import Path
from typing import Any

import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import Engine, papermill_engines

from analysis.errors import InputError, UnsupportedError
from analysis.publish import BuildError
from analysis.publish.kernel import Kernel
from analysis.workers import PROGRESS, Listener

_SHOWN_LINES = 6
_GUEST = "__import__('importlib').import_module('analysis.publish.guest')"  # binds no name in the notebook

# Parameters are validated before they get here. Papermill would warn of each one that a notebook does not list.
logging.getLogger("papermill").setLevel(logging.ERROR)


def execute(
    kernel: Kernel,
    name: str,
    notebook: NotebookNode,
    parameters: dict[str, Any],
    listener: Listener,
    table: Path | None = None,
) -> NotebookNode:
    """The notebook with its outputs, and in its metadata the settings that it read. See `guest` for `table`."""
    try:
        with kernel.working() as manager:
            options = {"km": manager, "listener": listener, "table": table and str(table)}
            return papermill.execute_notebook(notebook, None, parameters, "phasebook", progress_bar=False, **options)
    except papermill.PapermillExecutionError as error:
        raise _explain(name, error) from None
    except DeadKernelError:
        raise BuildError(f"Python died while running {name}, perhaps for lack of memory. Try --jobs 1.") from None


def _explain(name: str, error: papermill.PapermillExecutionError) -> Exception:
    if error.ename in (InputError.__name__, UnsupportedError.__name__):
        return InputError(f"{name}: {error.evalue}")
    cause = _shorten(f"{error.ename}: {error.evalue}")
    return BuildError(
        f"{name} failed in cell {error.exec_count}:\n{textwrap.indent(_shorten(error.source), '    ')}\n{cause}"
    )


def _shorten(text: str) -> str:
    lines = text.strip().splitlines()
    return "\n".join(lines[:_SHOWN_LINES] + ["..."] * (len(lines) > _SHOWN_LINES))


class _Client(PapermillNotebookClient):
    """Starts each notebook afresh, and passes its progress reports to a listener in place of the page."""

    listener: Listener
    table: str | None

    def papermill_execute_cells(self) -> None:
        self._evaluate(f"get_ipython().reset(), {_GUEST}.begin({self.table!r})")
        super().papermill_execute_cells()
        self.nb.metadata.phasebook_settings_read = self._evaluate(f"{_GUEST}.settings_read()")

    def _evaluate(self, expression: str) -> Any:
        """An expression's value in the kernel, without a trace in the notebook. None if that fails."""
        reply = self.wait_for_reply(self.kc.execute("", silent=True, user_expressions={"it": expression}))
        shown = reply["content"].get("user_expressions", {}).get("it", {}).get("data", {})
        return ast.literal_eval(shown.get("text/plain", "None"))

    def process_message(self, message: dict[str, Any], *arguments: Any) -> NotebookNode | None:
        if report := message["content"].get("metadata", {}).get(PROGRESS):
            self.listener(*report)
            return None
        return super().process_message(message, *arguments)


class _Engine(Engine):
    @classmethod
    def execute_managed_notebook(cls, nb_man: Any, kernel_name: str, **options: Any) -> NotebookNode:
        client = _Client(nb_man, km=options["km"], timeout=None, record_timing=False)
        client.listener, client.table = options["listener"], options["table"]
        try:
            return client.execute()
        finally:
            if client.kc:
                client.kc.stop_channels()


papermill_engines.register("phasebook", _Engine)
