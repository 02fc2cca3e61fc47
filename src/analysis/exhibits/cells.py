"""Let a notebook go on past a step that its table cannot support, without a `try` in every cell."""

import ast
from collections.abc import Callable
from functools import cache
from types import TracebackType
from typing import Any

from IPython.core.getipython import get_ipython

from analysis.errors import UnsupportedError


class RunningCells:
    """Follows the cells of the running notebook.

    A cell that raises `UnsupportedError` stops there, and the reason takes the place of its exhibits. The variables
    that it did not get to set are removed, so that no later cell mistakes an older value for them. A cell that needs
    one of them gives the same reason. Every other error stops the notebook as usual.

    Attributes:
        current: The running cell's ID. JupyterLab sends one; papermill, which runs no cell twice, does not.
    """

    def __init__(self, shell: Any) -> None:
        self.current: str | None = None
        self._source = ""
        self._explained: BaseException | None = None
        self._unset: dict[str, str] = {}  # a variable -> why it has no value
        self._explain: Callable[[str], None] = print
        self._starting: Callable[[], None] = lambda: None
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        shell.set_custom_exc((UnsupportedError, NameError), self._handle)

    def report_to(self, explain: Callable[[str], None], starting: Callable[[], None]) -> None:
        """Start a page: `explain` shows a reason, and `starting` is called before each cell."""
        self._explain, self._starting, self._unset = explain, starting, {}

    def _before(self, cell: Any) -> None:
        self.current, self._source = cell.cell_id, cell.raw_cell
        self._starting()

    def _handle(self, shell: Any, _: type, error: Exception, trace: TracebackType, tb_offset: int | None) -> None:
        reason = self._unset.get(error.name or "") if isinstance(error, NameError) else str(error)
        if reason is None:
            shell.showtraceback(running_compiled_code=True)
            return
        line = (trace.tb_next or trace).tb_lineno  # the first frame is IPython's own
        for name in assigned_from(shell.transform_cell(self._source), line):
            shell.user_ns.pop(name, None)
            self._unset[name] = reason
        self._explained = error
        self._explain(reason)

    def _after(self, result: Any) -> None:
        if result is not None and result.error_in_exec is self._explained:
            result.error_in_exec = None
        self._explained = None  # its traceback holds all that the cell had loaded


@cache
def running() -> RunningCells | None:
    """The cells of this process's notebook, or None in a plain script."""
    shell = get_ipython()
    return RunningCells(shell) if shell else None


def forget_page() -> None:
    """Let go of the last page, and so of its study, in a kernel that goes on to another notebook."""
    if running.cache_info().currsize and (cells := running()):
        cells.report_to(print, lambda: None)


def assigned_from(source: str, line: int) -> set[str]:
    """The variables that are set by the statement on `line`, or by a later one.

    >>> sorted(assigned_from("a = 1\\nb, c = f(\\n    a)\\nd = b", line=3))
    ['b', 'c', 'd']
    """
    nodes = (node for step in ast.parse(source).body if (step.end_lineno or 0) >= line for node in ast.walk(step))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
