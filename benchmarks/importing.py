"""From a server on loopback to a table of projects: time and memory by the number of studies, without the pacing.

Run: python -m benchmarks.importing [STUDIES...]
The server sends copies of the cancer slice. Each copy has its own rare drugs, conditions and sponsors, so that names
and projects grow with the trials. First, the slice is written as JSON and read back, and compared value by value.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.data import ctgov
from analysis.data.ctgov import api_json
from analysis.data.registry.slice import load_slice
from benchmarks.tools import show
from tests.data.ctgov.server import Registry

COPY = "⟨copy⟩"
RARE = 20  # trials
IMPORT = "from analysis.cli import main; main()"
DERIVE = "import sys; from analysis import Study; print(Study(sys.argv[1]).table.n_projects)"


class Copies:
    """The first `n` studies of an endless run of copies, made as they are asked for."""

    def __init__(self, records, n):
        self.texts, self.n = [json.dumps(record, ensure_ascii=False) for record in records], n

    def __len__(self):
        return self.n

    def __getitem__(self, rows):
        return [self.study(number) for number in range(self.n)[rows]]

    def study(self, number):
        copy, row = divmod(number, len(self.texts))
        study = json.loads(self.texts[row].replace(COPY, chr(ord("A") + copy % 26) * (1 + copy // 26)))
        study["protocolSection"]["identificationModule"]["nctId"] = f"NCT{number:08}"
        return study


def marked(studies):
    def renamed(table, name):
        rare = table.groupby("name")["name"].transform("size") <= RARE
        return table.assign(name=table["name"].mask(rare, name))

    codes = pd.Series(pd.factorize(studies.interventions["name"])[0] + 1000).astype("str")
    return replace(
        studies,
        interventions=renamed(studies.interventions, f"ZQ{COPY}-" + codes),
        conditions=renamed(studies.conditions, studies.conditions["name"] + f" (group Q{COPY})"),
        sponsors=renamed(studies.sponsors, f"Zq{COPY}" + studies.sponsors["name"]),
    )


def as_json(studies):
    """The records as the API would send them."""
    rows = defaultdict(lambda: defaultdict(list))
    for name, table in studies.tables().items():
        table = table.assign(**{day: table[day].dt.strftime("%F") for day in table.select_dtypes("datetime")})
        for row in table.astype(object).where(table.notna(), None).to_dict("records"):
            rows[row["nct_id"]][name].append(row)
    return [_record(study) for study in rows.values()]


def _record(rows):
    (study,), record = rows["studies"], {}

    def put(path, value):
        *branches, leaf = path.split(".")
        place = record
        for branch in branches:
            place = place.setdefault(branch, {})
        place[leaf] = value

    for column, path in api_json._STUDY.items():
        put(f"protocolSection.{path}", study[column])
    put(api_json._PHASES, study["phase"].replace("_P", "|P").replace("Y|", "Y_").split("|") if study["phase"] else [])
    put(api_json._CONDITIONS, [row["name"] for row in rows["conditions"]])
    sponsors = [{"name": row["name"], "class": row["agency_class"]} for row in rows["sponsors"]]
    lead = next((at for at, row in enumerate(rows["sponsors"]) if row["lead"]), None)
    put(api_json._LEAD, None if lead is None else sponsors.pop(lead))
    put(api_json._COLLABORATORS, sponsors)
    put(api_json._ARMS, [{"label": arm["label"], "type": arm["type"]} for arm in rows["arms"]])
    put(api_json._INTERVENTIONS, [_intervention(row, rows) for row in rows["interventions"]])
    for kind, path in api_json._MESH.items():
        put(path, [{"term": row["term"]} for row in rows["mesh_terms"] if row["kind"] == kind])
    put(api_json._OUTCOMES, [_outcome(row) for row in rows["results"]])
    return record


def _intervention(row, rows):
    arms = [given["arm"] for given in rows["assignments"] if given["intervention"] == row["intervention"]]
    labels = [arm["label"] for arm in rows["arms"] if arm["arm"] in arms]
    return {name: row[name] for name in ("type", "name", "description")} | {"armGroupLabels": labels}


def _outcome(row):
    p = None if row["p_value"] is None else f"{row['p_modifier'] or ''}{row['p_value']}"
    analysis = {"pValue": p, "nonInferiorityType": row["hypothesis"]}
    return {"type": "PRIMARY", "title": row["outcome"], "analyses": [analysis]}


def measured(code, *arguments, cache):
    """A fresh process's output, seconds, CPU seconds and peak gigabytes."""
    environment = os.environ | {"PHASEBOOK_CACHE_DIR": str(cache), "no_proxy": "127.0.0.1"}
    # The process reports its own peak: the one that the system counts starts at this process's size.
    peak = (
        "import atexit; atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]))"
    )
    started, before = time.perf_counter(), os.times()
    command = [sys.executable, "-c", f"{peak}\n{code}", *map(str, arguments)]
    *output, kilobytes = subprocess.check_output(command, env=environment, text=True).split()
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return output, time.perf_counter() - started, cpu, int(kilobytes) / 1e6


def run(records, n):
    with tempfile.TemporaryDirectory() as scratch, Registry(Copies(records, n)) as registry:
        out, cache = Path(scratch, "trials"), Path(scratch, "cache")
        _, *taken = measured(IMPORT, "import", "--out", out, "--api", registry.address, "--pause", 0, cache=cache)
        (projects,), *derived = measured(DERIVE, out, cache=cache)
    names = [f"{step}, {measure}" for step in ("import", "table") for measure in ("s", "CPU s", "GB")]
    figures = dict(zip(names, [*taken, *derived], strict=True))
    return {"studies": n, "projects": projects, **figures, "CPU ms a study": 1000 * (taken[1] + derived[1]) / n}


def differences(studies):
    """For each table, the rows that do not survive being written as JSON and read again."""
    back = ctgov.Studies.of([api_json.read_studies(as_json(studies))]).tables()
    for name, table in studies.tables().items():
        both = table.merge(back[name], how="outer", indicator=True)
        yield {"table": name, "rows": len(table), "rows that differ": int((both["_merge"] != "both").sum())}


if __name__ == "__main__":
    cancer = load_slice()
    show(differences(cancer))
    records = as_json(marked(cancer))
    show([run(records, int(n)) for n in sys.argv[1:] or (50_000, 500_000)])
