"""Public files that are pinned to a commit and a checksum, and how they reach this machine."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pooch

from analysis.cache import cache_folder
from analysis.errors import InputError

SERVER = "https://raw.githubusercontent.com"
MAX_LISTED = 30


@dataclass(frozen=True)
class Release:
    """A repository at one commit, with the SHA-256 of each file that is read from its `data` folder."""

    owner: str
    repository: str
    commit: str
    checksums: Mapping[str, str]


def fetch(releases: Iterable[Release], name: str, server: str = SERVER) -> dict[str, Path]:
    """Each file's path on this machine by its name in the release, once its checksum has been verified.

    Files are downloaded once, to `name` in the cache folder. A folder named by `PHASEBOOK_DATA_DIR` is only ever read.
    """
    own_folder = os.environ.get("PHASEBOOK_DATA_DIR")
    folder = Path(own_folder) if own_folder else cache_folder() / name
    paths, wanted = {}, []
    for release in releases:
        for file, checksum in release.checksums.items():
            path = paths[file] = folder / release.repository / "data" / file
            if not path.is_file() or pooch.file_hash(path) != checksum:
                url = f"{server}/{release.owner}/{release.repository}/{release.commit}/data/{file}"
                wanted.append((url, checksum, path))
    if wanted and own_folder:
        raise InputError(_instructions("PHASEBOOK_DATA_DIR lacks public files, or they were altered", folder, wanted))
    for done, (url, checksum, path) in enumerate(wanted):
        try:
            pooch.retrieve(url, checksum, fname=path.name, path=path.parent)
        except (OSError, ValueError) as error:  # a failed request is an OSError, a wrong checksum a ValueError
            cause = f"The public data could not be downloaded ({error})"
            raise InputError(_instructions(cause, folder, wanted[done:])) from error
    return paths


def _instructions(cause: str, folder: Path, wanted: list[tuple[str, str, Path]]) -> str:
    listing = "".join(f"\n  {path.relative_to(folder)}\n    from {url}" for url, _, path in wanted[:MAX_LISTED])
    if len(wanted) > MAX_LISTED:
        listing += f"\n  and {len(wanted) - MAX_LISTED} more: clone each repository there, at the commit in its address"
    return f"{cause}.\nSave these files under {folder}, or set PHASEBOOK_DATA_DIR to a folder that holds all:{listing}"
