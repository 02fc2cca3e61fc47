"""Run independent jobs on this machine's cores, or on a Dask cluster that the user has named."""

import socket
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from analysis.cache import code_fingerprint
from analysis.errors import InputError

type Listener = Callable[[str, int, int], None]  # told a title, the jobs done and the jobs in all

PROGRESS = "phasebook_progress"  # the metadata that marks a notebook output as a progress report
_CONNECT_SECONDS = 10
_UNLIKE = "Every worker needs the same Phasebook, Python and libraries as this machine. These differ: {}."
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)

# joblib replaces a worker that has grown by 300 MB, as any does on a large table. No job is lost by that.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given to the executor", UserWarning)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Tell `listener` how the jobs inside this block advance."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def run_all(
    jobs: Sequence[Callable[[], Any]], *, title: str, workers: int | None, scheduler: str | None
) -> Iterator[tuple[int, Any]]:
    """Yield each job's position and result as it finishes."""
    if not jobs:
        return
    report = _listener.get() or _notebook_listener()
    report(title, 0, len(jobs))
    parallel = _on_cluster(scheduler) if scheduler else _on_cores(1 if len(jobs) == 1 else workers or -1)
    if scheduler:
        jobs = [partial(_if_alike, code_fingerprint(), job) for job in jobs]
    results = parallel(joblib.delayed(_run)(position, job) for position, job in enumerate(jobs))
    for done, result in enumerate(results, start=1):
        report(title, done, len(jobs))
        yield result


def run_here[T](job: Callable[[], T]) -> T:
    """A job's result, computed in this process."""
    # One thread for linear algebra: processes do not fight over cores, and sums do not depend on the number of cores.
    with threadpool_limits(1):
        return job()


def _run(position: int, job: Callable[[], Any]) -> tuple[int, Any]:
    # Left alone, Dask would also spread each forest inside a job over the cluster.
    with joblib.parallel_config(backend="threading", n_jobs=1):
        return position, run_here(job)


def _on_cores(workers: int) -> joblib.Parallel:
    return joblib.Parallel(n_jobs=workers, return_as="generator_unordered")


def _on_cluster(address: str) -> joblib.Parallel:
    with joblib.parallel_config(backend="dask", client=connect(address)):
        # All at once: the scheduler then holds every job, and reassigns those of a worker that dies.
        return joblib.Parallel(n_jobs=-1, return_as="generator_unordered", pre_dispatch="all", batch_size=1)


@cache
def connect(address: str) -> Any:
    """A client of the cluster at `address`, whose workers have this machine's code and libraries."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install Phasebook with its `cluster` extra.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask cluster with a worker answers at {address}: {error}") from None
    answers = client.run(_fingerprint, on_error="return")  # a worker without Phasebook answers with an error
    if unlike := sorted(worker for worker, answer in answers.items() if answer != code_fingerprint()):
        client.close()
        raise InputError(_UNLIKE.format(", ".join(unlike)))
    return client


def _fingerprint() -> str:
    return code_fingerprint()


def _if_alike(fingerprint: str, job: Callable[[], Any]) -> Any:
    """Workers may join a cluster after it was checked."""
    if fingerprint != code_fingerprint():
        raise InputError(_UNLIKE.format(socket.gethostname()))
    return job()


def _notebook_listener() -> Listener:
    """In a notebook, one line that updates in place. Elsewhere, silence."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return partial(_display, uuid.uuid4().hex) if hasattr(shell, "kernel") else lambda *_: None


def _display(line: str, title: str, done: int, total: int) -> None:
    from IPython.display import display

    text = f"{title}: {done:,} of {total:,}" if done < total else ""
    metadata = {PROGRESS: [title, done, total]}
    display({"text/plain": text}, raw=True, metadata=metadata, display_id=line, update=done > 0)
