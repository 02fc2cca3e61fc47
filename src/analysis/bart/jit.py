"""How this package is compiled."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba.extending

# Compiled code allocates nothing, so it can do without numba's reference counts, which cost more than small steps do.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}
_INTERNAL: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function into each of its callers: a call would copy its arrays' headers, and stop vectorisation."""
    return numba.njit(forceinline=True, **_INTERNAL)(function)


def intrinsic(function: Callable[..., Any]) -> Any:
    """Register a function that writes LLVM code. Callers leave out its first argument, numba's typing context."""
    return numba.extending.intrinsic(function)


def entry(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _cached(function, _SOURCES, _OPTIONS)


def allocating(function: Callable[..., Any]) -> Any:
    """The same for a function that makes arrays. All that it calls must be in its own module."""
    return _cached(function, Path(function.__code__.co_filename).read_bytes(), {"error_model": "numpy"})


def _cached(function: Callable[..., Any], sources: bytes, options: dict[str, Any]) -> Any:
    # numba names its cache file after the function. It overlooks changes in the modules that the function calls, and
    # fails on an old file that names a class which is gone.
    function.__qualname__ += "_" + hashlib.sha256(sources).hexdigest()[:12]
    compiled = numba.njit(nogil=True, **options)(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # neither the install nor the home can be written to
        if folder := os.environ.get("PHASEBOOK_CACHE_DIR"):
            numba.config.CACHE_DIR = str(Path(folder, "numba").absolute())  # type: ignore[attr-defined]
            with suppress(RuntimeError):
                compiled.enable_caching()
    return compiled
