"""Memory that a finished step has freed, but that its process would keep to itself."""

import gc

import pyarrow as pa


def give_back() -> None:
    """Return it to the system, for the build's other processes. On a large table it is half of all that they hold."""
    gc.collect()
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):  # the second is also NumPy's
        pool.release_unused()
