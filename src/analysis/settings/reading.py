"""Settings that say how a user's file is read."""

from typing import Literal

from analysis.settings.base import Group


class ReadingSettings(Group):
    columns: dict[str, str] = {}
    """Phasebook's column name mapped to the file's header, where the header is not recognised."""

    phase3_ends_at: Literal["filing", "approval"] = "filing"
    """What counts as passing phase III in a file of your own."""
