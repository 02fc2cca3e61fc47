"""Choosing, tuning and validating all learners from an empty cache, on one worker and on two.

Run: python -m benchmarks.jobs
Each runs twice, in the order 1, 2, 2, 1, so that a host that speeds up or slows down favours neither.
"""

import os
import subprocess
import sys
import tempfile

from benchmarks.tools import show

# In a fresh process, so that two jobs pay each time for starting their workers.
TIMED = """
import sys, time
from analysis import Study
study, started = Study(jobs=int(sys.argv[1])), time.perf_counter()
study.performance()
print(time.perf_counter() - started)
"""


def seconds(jobs):
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"PHASEBOOK_CACHE_DIR": cache}
        return float(subprocess.check_output([sys.executable, "-c", TIMED, str(jobs)], env=environment))


if __name__ == "__main__":
    first, second, third, fourth = map(seconds, (1, 2, 2, 1))
    pairs = (first, second), (fourth, third)
    show({"one job, seconds": one, "two jobs, seconds": two, "ratio": one / two} for one, two in pairs)
