"""The ways in which Phasebook says no."""


class InputError(ValueError):
    """A file, setting or argument is at fault. The message names the cause; the command line prints it and exits."""


class UnsupportedError(Exception):
    """The table is sound but cannot support one analysis. The book prints the message in that analysis's place."""


class InputWarning(UserWarning):
    """A part of the input is not used. The command line prints the message and goes on."""
