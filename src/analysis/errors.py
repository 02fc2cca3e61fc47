"""The ways in which Phasebook says no."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath

SHOWN = 5  # examples in a message


class InputError(ValueError):
    """A file, setting or argument is at fault. The message names the cause; the command line prints it and exits."""


class UnsupportedError(Exception):
    """The table is sound but cannot support one analysis. The book prints the message in that analysis's place."""


class InputWarning(UserWarning):
    """A part of the input is not used. The command line prints the message and goes on."""


@contextmanager
def naming(source: object) -> Iterator[str]:
    """The name of a file or of a DataFrame, which then opens any error about it."""
    name = source.name if isinstance(source, PurePath) else "DataFrame"
    try:
        yield name
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def some(items: Sequence[object], total: int | None = None) -> str:
    """The first few items, and how many more there are.

    >>> some(range(1, 9))
    '1, 2, 3, 4, 5 and 3 more'
    """
    more = (total or len(items)) - SHOWN
    return ", ".join(map(str, items[:SHOWN])) + (f" and {more:,} more" if more > 0 else "")
