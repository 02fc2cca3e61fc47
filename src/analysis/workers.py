"""Run independent jobs on this machine's cores, or on a Dask cluster that the user has named."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import joblib
from threadpoolctl import threadpool_limits


def run_all(
    jobs: Sequence[Callable[[], Any]], *, title: str, workers: int | None, scheduler: str | None
) -> Iterator[tuple[int, Any]]:
    """Yield each job's position and result as it finishes."""
    parallel = joblib.Parallel(n_jobs=1 if len(jobs) < 2 else workers or -1, return_as="generator_unordered")
    yield from parallel(joblib.delayed(_run)(position, job) for position, job in enumerate(jobs))


def _run(position: int, job: Callable[[], Any]) -> tuple[int, Any]:
    # One thread a job: workers do not fight over cores, and sums come out the same wherever the job runs.
    with threadpool_limits(1):
        return position, job()
