"""Wall time and peak memory of what users call, cold and warm.

Run: python -m benchmarks.commands 1000 simulated 88000 pharmaprojects [-- OPTIONS]
A number is a simulated table of that size, read from a CSV file. With options, only a cold build with them is timed.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from analysis.data.export import write_table
from analysis.data.simulator import simulate
from benchmarks.tools import show

PHASEBOOK = Path(sys.executable).with_name("phasebook")


def measure(command, folder, cache):
    """Seconds, and the most megabytes that any one of its processes held."""
    environment = os.environ | {"PHASEBOOK_CACHE_DIR": str(folder / cache)}
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(part.memory_info().rss for part in [process, *process.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.02 if time.perf_counter() < started + 3 else 0.5):
                    sys.exit(f"Failed: {command}")
                return f"{time.perf_counter() - started:,.1f} s, {peak / 2**20:,.0f} MB"


def commands(data, options):
    """Each line's name, its cache and its command, in the order in which they must run."""
    on = ["--data", data]
    if options:
        return [(f"`build {options}`, cold", "book", [PHASEBOOK, "build", *on, *options.split()])]
    python = f"from analysis import Study; Study(data={data!r}).performance()"
    return [
        ("`--help`", "book", [PHASEBOOK, "--help"]),
        *([("`check`", "book", [PHASEBOOK, "check", "table.csv"])] if data != "pharmaprojects" else []),
        ("`forecast` to CSV, cold", "forecast", [PHASEBOOK, "forecast", *on, "--out", "forecast.csv"]),
        ("`forecast` to CSV, warm", "forecast", [PHASEBOOK, "forecast", *on, "--out", "forecast.csv"]),
        ("`build`, cold", "book", [PHASEBOOK, "build", *on]),
        ("`build`, unchanged", "book", [PHASEBOOK, "build", *on]),
        ("`run models -p phases II`, cached fits", "book", [PHASEBOOK, "run", "models", *on, "-p", "phases", "II"]),
        (
            "`run portfolio -p budget 900`, cached fits",
            "book",
            [PHASEBOOK, "run", "portfolio", *on, "-p", "budget", 900],
        ),
        ("`Study().performance()`, warm", "book", [sys.executable, "-c", python]),
    ]


def main(tables, options):
    """Each table works in a folder of its own, under `KEEP` if that names one."""
    results = {}
    for table in tables:
        with tempfile.TemporaryDirectory(
            prefix=table, dir=os.environ.get("KEEP"), delete="KEEP" not in os.environ
        ) as folder:
            simulation = simulate(seed=1, n_projects=int(table)) if table.isdecimal() else simulate()
            write_table(simulation.projects, Path(folder, "table.csv"))
            for name, cache, command in commands("table.csv" if table.isdecimal() else table, options):
                results.setdefault(name, {"": name})[table] = measure(command, Path(folder), cache)
                print(table, name, results[name][table], file=sys.stderr)
    show(results.values())


if __name__ == "__main__":
    names, _, rest = " ".join(sys.argv[1:]).partition(" -- ")
    main(names.split(), rest)
