"""Draw projects at random, and print each with the records that it was derived from, to be judged.

python benchmarks/registry_audit.py --data ctgov-cancer --seed 150 --projects 150
"""

import argparse
from pathlib import Path

from analysis import Study
from analysis.data import ctgov
from analysis.data.registry.slice import NAME, load_slice

SHOWN = 3  # trials of a project: its first, and its last two


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default=NAME)
    parser.add_argument("--seed", type=int, default=150)
    parser.add_argument("--projects", type=int, default=150)
    options = parser.parse_args()

    events = Study(options.data).table.events
    studies = load_slice() if options.data == NAME else ctgov.read(Path(options.data))
    given, conditions = (table.set_index("nct_id")["name"] for table in (studies.interventions, studies.conditions))
    outcomes, trials = events.outcomes(), events.trials()
    projects = outcomes["project_id"].drop_duplicates().sample(frac=1, random_state=options.seed)[: options.projects]
    for number, project in enumerate(projects, start=1):
        phases = outcomes[outcomes["project_id"] == project].itertuples()
        print(f"#{number} {project} => " + "; ".join(f"{row.phase} {row.status} ({row.rule})" for row in phases))
        own = trials[(trials["project_id"] == project) & trials["own"]]
        for trial in own.iloc[[0, *range(max(1, len(own) - SHOWN + 1), len(own))]].itertuples():
            years = f"{trial.start.year}-{'' if trial.end != trial.end else trial.end.year}"
            names = ("; ".join(column[[trial.trial_id]].str[:40].unique()[:4]) for column in (given, conditions))
            print(
                f"  {trial.registered_phase} {years} {trial.status[:4]} {trial.company[:12]}:",
                trial.title[:130],
                end="",
            )
            print(" [{}] [{}]".format(*names))


if __name__ == "__main__":
    main()
