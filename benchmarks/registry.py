"""The cancer slice: the time to its table, and well-known outcomes with and without our additions to the approvals.

`importing.py` measures how the time grows with the number of studies.
"""

import time

import pandas as pd
from tools import show

from analysis.data.dictionaries import Dictionaries
from analysis.data.dictionaries.files import read_published
from analysis.data.registry import project_table
from analysis.data.registry.slice import load_slice

# Model-labelled. All were approved, or had failed their phase III, by June 2022.
APPROVED = {
    "NSCLC": "osimertinib alectinib crizotinib afatinib nivolumab pembrolizumab durvalumab sotorasib cemiplimab",
    "breast cancer": "palbociclib ribociclib pertuzumab Kadcyla Enhertu alpelisib tucatinib eribulin pembrolizumab",
    "prostate cancer": "enzalutamide abiraterone apalutamide darolutamide cabazitaxel olaparib",
    "colorectal cancer": "regorafenib panitumumab encorafenib ramucirumab",
    "ovarian cancer": "olaparib niraparib rucaparib",
    "gastric cancer": "ramucirumab nivolumab",
    "bladder cancer": "erdafitinib Padcev",
}
FAILED = {
    "NSCLC": "figitumumab onartuzumab tecemotide motesanib tivantinib ganetespib vadimezan bavituximab rociletinib",
    "breast cancer": "iniparib buparlisib sunitinib sorafenib",
    "prostate cancer": "orteronel tasquinimod custirsen atrasentan ipilimumab satraplatin galeterone",
    "colorectal cancer": "brivanib cediranib perifosine cobimetinib",
    "ovarian cancer": "trebananib farletuzumab vintafolide",
    "gastric cancer": "rilotumumab everolimus cetuximab",
    "pancreatic cancer": "ganitumab algenpantucel-L ruxolitinib evofosfamide",
}


def timed(step, compute, times):
    start = time.process_time()
    result = compute()
    times.append({"step": step, "CPU s": time.process_time() - start})
    return result


def verdicts(table, dictionaries, known):
    """What the table says of each of the `known` projects."""
    last = table.events.outcomes().drop_duplicates("project_id", keep="last").set_index("project_id")
    said = last["status"].mask(last["rule"] == "approved", "approved")
    projects = [
        f"{dictionaries.drugs.resolve(drug).name} | {dictionaries.diseases.resolve(disease).name}"
        for disease, drugs in known.items()
        for drug in drugs.split()
    ]
    return said.reindex(projects).fillna("no project")


def main():
    load_slice()  # converted once
    times = []
    published = timed("read the dictionaries", read_published, times)
    dictionaries = timed("index them", lambda: Dictionaries.of(published), times)
    studies = timed("read the slice", load_slice, times)
    table = timed("derive the table", lambda: project_table(studies, dictionaries=dictionaries), times)
    times.append({"step": "all", "CPU s": sum(step["CPU s"] for step in times)})
    timed("the rows of 2016", lambda: table.events.until(pd.Timestamp("2016-12-31")).rows(), times)
    show(times)

    plain = Dictionaries.of(published._replace(approvals=published.approvals[:0]))
    for name, projects in {"as shipped": table, "ChEMBL alone": project_table(studies, dictionaries=plain)}.items():
        for truth, known in {"approved": APPROVED, "failed": FAILED}.items():
            said = verdicts(projects, dictionaries, known)
            print(f"{name}, {len(said)} {truth}: {said.value_counts().to_dict()}\n  {said[said != truth].to_dict()}")


if __name__ == "__main__":
    main()
