"""A Jupyter kernel of this very interpreter."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from analysis.publish import BuildError

# The garbage collector would take a third of their time, and find nothing.
_IMPORTS = "import gc; gc.disable(); import analysis.study, analysis.exhibits.page; gc.freeze(); gc.enable()"


class Kernel:
    """Starts on first use. Notebooks share its imports and worker processes, but no variables."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock, self._closed = Lock(), False
        self._idle = False  # until it has finished a notebook, it may be deep in its imports
        # With no folders to search, the only kernel left is the one for `sys.executable`.
        self._manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )

    def start(self) -> None:
        """Begin the imports that every chapter needs."""
        with self._lock:
            if self._closed:
                raise BuildError("The build was stopped.")
            if not self._manager.has_kernel:
                self._manager.start_kernel(
                    cwd=self._folder,
                    env=_environment(),
                    extra_arguments=[
                        "--HistoryManager.enabled=False",  # or IPython would keep each run's parameters
                        f"--IPKernelApp.exec_lines={_IMPORTS}",
                    ],
                    # What a notebook prints reaches its outputs; these streams only repeat it.
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )

    def dismiss(self) -> None:
        """Let it wind down while the build goes on."""
        if self._manager.has_kernel and self._idle:
            self._manager.request_shutdown()
        else:
            self.close()

    def close(self) -> None:
        """Stop it for good, from any thread. An idle kernel gets the time to stop its workers."""
        with self._lock:
            self._closed = True
            if self._manager.has_kernel:
                self._manager.shutdown_kernel(now=not self._idle)

    @contextmanager
    def working(self) -> Iterator[KernelManager]:
        """Its manager, for the length of one notebook."""
        self.start()
        self._idle = False
        yield self._manager
        self._idle = True


def _environment() -> dict[str, str]:
    """Ours, with the folders that it names made absolute, because the kernel starts elsewhere."""
    folders = ("PHASEBOOK_CACHE_DIR", "PHASEBOOK_DATA_DIR")
    return os.environ | {name: str(Path(os.environ[name]).absolute()) for name in folders if os.environ.get(name)}
