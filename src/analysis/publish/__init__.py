"""Execute notebooks with papermill, and compile them with the prose into a Jupyter Book."""

from contextlib import AbstractContextManager
from typing import Protocol


class Reporter(Protocol):
    """Whoever follows a build."""

    def step(self, label: str) -> AbstractContextManager[None]: ...
    def advance(self, title: str, done: int, total: int) -> None: ...
    def tell(self, message: str) -> None: ...


class BuildError(Exception):
    """A notebook or Jupyter Book failed. The message says where and why, and the previous book still stands."""
