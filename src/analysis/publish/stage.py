"""The folder that Jupyter Book compiles. It is kept between runs, so that Sphinx rebuilds only the changed pages."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from analysis.cache import Cache
from analysis.publish.compiler import Compiler


def compiled(folder: Path, files: Mapping[str, bytes], outline: object, compiler: Compiler) -> tuple[Path, str]:
    """The folder of HTML for these source files, and Jupyter Book's warnings.

    Args:
        outline: All that a page shows of the others, or that must not outlive a change. Another starts afresh.
    """
    # Sphinx keeps pickles here, so only a folder that is exactly as this user's last whole run left it is trusted.
    cache, key = Cache(), ("stage", str(folder), sorted(files), outline)
    try:
        cache[*key, _listing(folder)]
    except KeyError:
        shutil.rmtree(folder, ignore_errors=True)
    changed = {name: content for name, content in files.items() if _content(folder / name) != content}
    for name, content in changed.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    warnings = compiler.compile(folder) if changed else ""
    cache[*key, _listing(folder)] = "whole"
    return folder / "_build" / "html", warnings


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _listing(folder: Path) -> list[tuple[str, int, int]]:
    found = ((path, path.stat()) for path in sorted(folder.rglob("*")) if path.is_file())
    return [(str(path), status.st_size, status.st_mtime_ns) for path, status in found]
