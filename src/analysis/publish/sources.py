"""What a book is made from: chapters, prose, the two YAML files, and the files that its settings name."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import yaml

from analysis.errors import InputError
from analysis.settings import Settings, suggest

PACKAGE = Path(__file__).parents[1]
BUILT_IN_DATA = ("simulated", "pharmaprojects", "ctgov-cancer")


@dataclass(frozen=True)
class Sources:
    """A folder that holds `notebooks/`, `book/`, `_config.yml` and `_toc.yml`."""

    root: Path

    @classmethod
    def installed(cls) -> Self:
        """The copy inside the wheel, or the checkout of an editable install."""
        packaged = PACKAGE / "_sources"
        return cls(packaged if packaged.is_dir() else PACKAGE.parents[1])

    def toc(self) -> dict[str, Any]:
        return yaml.safe_load((self.root / "_toc.yml").read_text(encoding="utf-8"))

    def pages(self) -> list[str]:
        """Every page in reading order, front page first."""
        return [self.toc()["root"], *chain(*self.parts())]

    def notebooks(self) -> dict[str, Path]:
        """The chapters, and the notebooks that only serve as a start for forks."""
        return {path.stem: path for path in sorted((self.root / "notebooks").glob("*.py"))}

    def chapters(self) -> list[str]:
        """The pages that are notebooks, in the order they run: the front page sums up the others, so it is last."""
        (front, *rest), known = self.pages(), self.notebooks()
        return [name for name in (*rest, front) if name in known]

    def parts(self) -> list[list[str]]:
        """The pages under each caption of the contents."""
        return [[entry["file"] for entry in part["chapters"]] for part in self.toc()["parts"]]

    def find(self, name: str) -> Path:
        """The notebook called `name`, or else the one at that path."""
        known = self.notebooks()
        if name in known:
            return known[name]
        if Path(name).is_file():
            return Path(name).resolve()
        raise InputError(
            f"{name!r} is neither a chapter nor a notebook file.{suggest(name, list(known))} "
            "`phasebook chapters` lists the chapters."
        )


def input_files(settings: Settings) -> list[Path]:
    """Every file or folder that the settings name."""
    values = [*dict(settings).values(), *([] if settings.data in BUILT_IN_DATA else [Path(settings.data)])]
    items = [item for value in values for item in (value.values() if isinstance(value, dict) else [value])]
    return [item for item in items if isinstance(item, Path)]
