"""Execute notebooks with papermill, one after another in a kernel of this very interpreter."""

import logging
import os
import subprocess
import textwrap
from pathlib import Path
from typing import Any, Self

import papermill
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import Engine, papermill_engines

from analysis.errors import InputError, UnsupportedError
from analysis.publish import BuildError
from analysis.workers import PROGRESS, Listener

_SHOWN_LINES = 6

# Parameters are validated before they get here. Papermill would warn of each one that a notebook does not list.
logging.getLogger("papermill").setLevel(logging.ERROR)


class Kernel:
    """Starts on first use. Notebooks share its imports and worker processes, but no variables."""

    def __init__(self, folder: Path, listener: Listener) -> None:
        self._folder = folder
        self._listener = listener
        # With no folders to search, the only kernel left is the one for `sys.executable`.
        self._manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._manager.has_kernel:
            self._manager.shutdown_kernel(now=failure is not None)

    def execute(self, name: str, notebook: NotebookNode, parameters: dict[str, Any]) -> NotebookNode:
        """The notebook with its outputs."""
        if not self._manager.has_kernel:
            self._manager.start_kernel(
                cwd=self._folder,
                env=_environment(),
                extra_arguments=["--HistoryManager.enabled=False"],  # or IPython would keep each run's parameters
                # What a notebook prints reaches its outputs; these streams only repeat it.
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        try:
            return papermill.execute_notebook(
                notebook, None, parameters, "phasebook", progress_bar=False, km=self._manager, listener=self._listener
            )
        except papermill.PapermillExecutionError as error:
            raise _explain(name, error) from None
        except DeadKernelError:
            raise BuildError(f"Python died while running {name}, perhaps for lack of memory. Try --jobs 1.") from None


def _environment() -> dict[str, str]:
    """Ours, with the folders that it names made absolute, because the kernel starts elsewhere."""
    folders = ("PHASEBOOK_CACHE_DIR", "PHASEBOOK_DATA_DIR")
    return os.environ | {name: str(Path(os.environ[name]).absolute()) for name in folders if os.environ.get(name)}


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

    def papermill_execute_cells(self) -> None:
        self.wait_for_reply(self.kc.execute("get_ipython().reset()", silent=True))
        super().papermill_execute_cells()

    def process_message(self, message: dict[str, Any], *arguments: Any) -> NotebookNode | None:
        if report := message["content"].get("metadata", {}).get(PROGRESS):
            self.listener(*report)
            return None
        return super().process_message(message, *arguments)


class _Engine(Engine):
    @classmethod
    def execute_managed_notebook(cls, nb_man: Any, kernel_name: str, **options: Any) -> NotebookNode:
        client = _Client(nb_man, km=options["km"], timeout=None, record_timing=False)
        client.listener = options["listener"]
        try:
            return client.execute()
        finally:
            if client.kc:
                client.kc.stop_channels()


papermill_engines.register("phasebook", _Engine)
