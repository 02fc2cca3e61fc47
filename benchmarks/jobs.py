"""Choosing, tuning and validating all learners from an empty cache, on one worker and on two.

Run: python -m benchmarks.jobs
"""

import os
import tempfile
import time

from analysis import Study
from benchmarks.tools import show


def seconds(jobs):
    with tempfile.TemporaryDirectory() as os.environ["PHASEBOOK_CACHE_DIR"]:
        started = time.perf_counter()
        Study(jobs=jobs).performance()
        return time.perf_counter() - started


if __name__ == "__main__":
    one, two = seconds(1), seconds(2)
    show([{"one job, seconds": one, "two jobs, seconds": two, "ratio": one / two}])
