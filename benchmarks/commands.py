"""Wall time and peak memory of what users call, cold and warm.

Run: python -m benchmarks.commands 1000 simulated 88000 pharmaprojects [-- OPTIONS]
A number is a simulated table of that size, read from a CSV file. With options, only a cold build with them is timed.
`AGAINST` names the checkout of another release, which then runs each command too. `ONLY` is a pattern for the lines.
"""

import os
import re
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
TURN = 15  # seconds that one release runs while the other is stopped, so that both meet the same moods of the host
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


class Timed:
    """A command that runs in turns, with its `seconds` and the `peak` of memory that its processes held together."""

    def __init__(self, command, checkout, folder, cache):
        self.seconds, self.peak, self._process = 0.0, 0, None
        paths = {"PHASEBOOK_CACHE_DIR": str(folder / cache), "PYTHONPATH": str(checkout / "src")}
        self._command, self._options = command, {"cwd": folder, "env": os.environ | paths, "stdout": subprocess.DEVNULL}

    def take_turn(self):
        """Whether it has finished."""
        started = time.perf_counter()
        program, *arguments = shlex.split(self._command)
        self._process = self._process or psutil.Popen([PROGRAMS / program, *arguments], **self._options)
        self._each(psutil.Process.resume)
        while self._process.poll() is None and time.perf_counter() < started + TURN:
            self.peak = max(self.peak, sum(memory.rss for memory in self._each(psutil.Process.memory_info)))
            with suppress(psutil.TimeoutExpired):
                self._process.wait(0.25)
        self._each(psutil.Process.suspend)
        self.seconds += time.perf_counter() - started
        if self._process.poll():
            sys.exit(f"Failed with status {self._process.returncode}: {self._command}")
        return self._process.poll() == 0

    def _each(self, action):
        results = []
        with suppress(psutil.NoSuchProcess):
            for process in [self._process, *self._process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    results.append(action(process))
        return results

    def __str__(self):
        return f"{self.seconds:,.{int(self.seconds < 20)}f} s, {self.peak / 2**30:.1f} GB"


def measure(command, folders, cache):
    """What the command takes in each checkout's folder, and how many times as fast this checkout is."""
    runs = waiting = [Timed(command, checkout, folder, cache) for checkout, folder in folders.items()]
    while waiting:
        waiting = [run for run in waiting if not run.take_turn()]
    return "; ".join([*map(str, runs), *(f"{run.seconds / runs[0].seconds:.1f}×" for run in runs[1:])])


def prepare(table, folder):
    """Write the files that the commands read, and return the table's `--data`."""
    data = "table.csv" if table.isdecimal() else table
    if table.isdecimal() or table == "simulated":
        simulation = simulate(seed=1, n_projects=int(table)) if table.isdecimal() else simulate()
        write_table(simulation.projects, folder / "table.csv")
    ongoing = Study(folder / data if table.isdecimal() else data).table.ongoing()
    write_table(ongoing[["indication", "mechanism", "phase"]].sample(100, random_state=0), folder / "assets.csv")
    return data


def main(tables, options):
    """Each table and checkout works in a folder of its own, under `KEEP` if that names one."""
    commands = [(f"`build {options}`, cold", "book", f"phasebook build {ON} {options}")] if options else COMMANDS
    commands = [line for line in commands if re.search(os.environ.get("ONLY", ""), line[0])]
    results = {name: {"": name} | dict.fromkeys(tables) for name, _, _ in commands}
    checkouts = [Path(path).resolve() for path in (Path(__file__).parents[1], os.environ.get("AGAINST")) if path]
    keep = os.environ.get("KEEP")
    for table in tables:
        with tempfile.TemporaryDirectory(prefix=table, dir=keep, delete=not keep) as scratch:
            folders = {checkout: Path(scratch, str(number)) for number, checkout in enumerate(checkouts)}
            for folder in folders.values():
                folder.mkdir()
                data = prepare(table, folder)
            for name, cache, command in commands:
                if "table.csv" not in command or (folder / "table.csv").exists():
                    results[name][table] = measure(command.format(data=data), folders, cache)
                    print(table, name, results[name][table], file=sys.stderr)
    show(results.values())


if __name__ == "__main__":
    names, _, rest = " ".join(sys.argv[1:]).partition(" -- ")
    main(names.split(), rest)
