"""`ctgov-cancer`: the registry's cancer studies as they stood on 6 June 2022, from a pinned copy of AACT."""

import tempfile
from contextlib import suppress
from pathlib import Path

from joblib import Parallel, delayed

from analysis.cache import cache_folder
from analysis.data.ctgov import aact, store
from analysis.data.ctgov.records import Studies
from analysis.data.downloads import Release, fetch

NAME = "ctgov-cancer"
FILTER = 'conditions that mention "cancer", "oncology" or "malignant neoplasm"'
RELEASE = Release(
    "Merck",
    "bards-aactreveal",
    "140dae356379ec2eb9c1613d00167354a9bcb371",
    {
        "browse_interventions.rda": "2fffe08b3d2b3dc6687911b65877e642248d48b4b0936b9f6e215ed56c78e295",
        "conditions.rda": "f08f75e5dd57a148a48594d83f7c301d969d9a5e32e9ebf5bdf8977b348de491",
        "design_group_interventions.rda": "eaad31eb9627c3db1e0d1202966879cc3c65bcef1f6424fca8570fdd0a98220c",
        "design_groups.rda": "c1405ccbd4996549e842e960727edc81cb8c96b187f009894031c7253a523422",
        "designs.rda": "3691beff52d1c1ee768d4fa3ddcd0dd6240b3e2546b0d955a4b795971c8805a8",
        "interventions.rda": "878467fe1186e1c8a552c4e4ba444a473f259ca25d7f7875afab351e383d60f2",
        "outcome_analyses.rda": "a8b46b761936fc7a0e5fe8b53bff7e2f1d0b5b7a80c6a60783c4b0b4e78f009b",
        "outcomes.rda": "e9c41d0dde9a855fb5a9135e7bf9301d5ddb8137851c11078260c02e08ae0eea",
        "sponsors.rda": "0b5ae825e18b56a4419e3d438c3df033baf433db3d5fc164fe2101bc828381f1",
        "studies.rda": "80f48bf73bb098e7ab55f92b5b84eebf4dc91d9a4b408e7f529f87318b0c7058",
    },
)


def load_slice(jobs: int | None = None) -> Studies:
    """The slice. R's files take a minute to read, so they are converted once and kept."""
    folder = cache_folder() / NAME / f"{RELEASE.commit}-{store.FORMAT}"
    if not (folder / store.MANIFEST).is_file():
        files = sorted(fetch([RELEASE], NAME).values(), key=lambda file: -file.stat().st_size)
        read = Parallel(jobs or -1)(delayed(aact.read_one)(file) for file in files)
        tables = aact.from_tables({file.stem: table for file, table in zip(files, read, strict=True)})
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as aside:
            store.save(Studies.of([tables], filters=[FILTER]), whole := Path(aside) / NAME)
            with suppress(OSError):  # another process was quicker
                whole.rename(folder)
    return store.load(folder)
