"""Wall time and peak memory of what users call, cold and warm.

Run: python -m benchmarks.commands 1000 simulated 88000 pharmaprojects [-- OPTIONS]
A number is a simulated table of that size, read from a CSV file. With options, only a cold build with them is timed.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from analysis import Study
from analysis.data.export import write_table
from analysis.data.simulator import simulate
from benchmarks.tools import show

PROGRAMS = Path(sys.executable).parent
ON = "--data {data}"
STUDY = "python -c \"from analysis import Study; Study('{data}').%s()\""
# A line's name, the cache that it uses, and its command. A cache is empty until its first line runs.
COMMANDS = [
    ("`--help`", "book", "phasebook --help"),
    ("`chapters`", "book", "phasebook chapters"),
    ("`example`", "book", "phasebook example example.csv"),
    ("`check`", "book", "phasebook check table.csv"),
    ("`forecast`, cold", "forecast", f"phasebook forecast {ON} --out forecast.csv"),
    ("`forecast`, warm", "forecast", f"phasebook forecast {ON} --out forecast.csv"),
    ("`forecast` of 100 assets, warm", "forecast", f"phasebook forecast {ON} --assets assets.csv --out scored.csv"),
    ("`build`, cold", "book", f"phasebook build {ON}"),
    ("`build`, unchanged", "book", f"phasebook build {ON}"),
    ("`forecast` to Excel, warm", "book", f"phasebook forecast {ON} --out forecast.xlsx"),
    ("`run models -p phases II`, warm", "book", f"phasebook run models {ON} -p phases II"),
    ("the same, unchanged", "book", f"phasebook run models {ON} -p phases II"),
    ("the same with 15 more repeats", "book", f"phasebook run models {ON} -p phases II -p repeats 25"),
    ("`run portfolio -p budget 900`, warm", "book", f"phasebook run portfolio {ON} -p budget 900"),
    ("`fork pipeline`", "book", f"phasebook fork pipeline mine.ipynb {ON}"),
    ("a fork of `pipeline` under `papermill`, warm", "book", "papermill --no-progress-bar mine.ipynb done.ipynb"),
    ("that fork under `run`, warm", "book", "phasebook run mine.ipynb"),
    ("`Study().baselines()`, cold", "python", STUDY % "baselines"),
    ("`Study().baselines()`, warm", "python", STUDY % "baselines"),
    ("`Study().performance()`, warm", "book", STUDY % "performance"),
    ("`Study().forecast()`, warm", "book", STUDY % "forecast"),
]


def measure(command, folder, cache):
    """Seconds, and the most memory that its processes held together."""
    environment = os.environ | {"PHASEBOOK_CACHE_DIR": str(folder / cache)}
    program, *arguments = shlex.split(command)
    started, peak = time.perf_counter(), 0
    with psutil.Popen([PROGRAMS / program, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL) as run:
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(part.memory_info().rss for part in [run, *run.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                if run.wait(0.02 if time.perf_counter() < started + 3 else 0.25):
                    sys.exit(f"Failed: {command}")
                seconds = time.perf_counter() - started
                return f"{seconds:,.{int(seconds < 10)}f} s, {peak / 2**30:.1f} GB"


def prepare(table, folder):
    """Write the files that the commands read, and return the table's `--data`."""
    data = "table.csv" if table.isdecimal() else table
    if table != "pharmaprojects":
        simulation = simulate(seed=1, n_projects=int(table)) if table.isdecimal() else simulate()
        write_table(simulation.projects, folder / "table.csv")
    ongoing = Study(folder / data if table.isdecimal() else data).table.ongoing()
    write_table(ongoing[["indication", "mechanism", "phase"]].sample(100, random_state=0), folder / "assets.csv")
    return data


def main(tables, options):
    """Each table works in a folder of its own, under `KEEP` if that names one."""
    commands = [(f"`build {options}`, cold", "book", f"phasebook build {ON} {options}")] if options else COMMANDS
    results = {name: {"": name} | dict.fromkeys(tables) for name, _, _ in commands}
    keep = os.environ.get("KEEP")
    for table in tables:
        with tempfile.TemporaryDirectory(prefix=table, dir=keep, delete=not keep) as folder:
            data = prepare(table, Path(folder))
            for name, cache, command in commands:
                if "table.csv" not in command or Path(folder, "table.csv").exists():
                    results[name][table] = measure(command.format(data=data), Path(folder), cache)
                    print(table, name, results[name][table], file=sys.stderr)
    show(results.values())


if __name__ == "__main__":
    names, _, rest = " ".join(sys.argv[1:]).partition(" -- ")
    main(names.split(), rest)
