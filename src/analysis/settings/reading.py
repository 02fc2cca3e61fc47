"""Settings that say how a user's file is read."""

import codecs
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator

from analysis.settings.amounts import read_unit
from analysis.settings.base import Group, Text, Texts


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError("there is no encoding of that name") from None


def _money_unit(text: str) -> str:
    if not (unit := read_unit(text)) or unit.percent:
        raise ValueError("write a currency, a magnitude or both, such as $, $k, €M or GBP bn")
    return text


class ReadingSettings(Group):
    sheet: Text | None = None
    """The sheet of a workbook, where several hold projects."""

    encoding: Annotated[Text, AfterValidator(_encoding)] | None = None
    """The encoding of a text file that is not UTF-8, such as `cp1250`. Unless given, Windows-1252."""

    columns: dict[Text, Text] = {}
    """Phasebook's column name mapped to the file's header, where the header is not recognised."""

    phase_values: dict[Text, Text] = {}
    """A value of the phase column mapped to `preclinical`, `I`, `II`, `III`, `filed`, `approved` or `skip`."""

    status_values: dict[Text, Text] = {}
    """A value of the status column mapped to `ongoing`, `failed`, `succeeded` or `skip`."""

    one_row_per: Literal["project", "phase"] | None = None
    """`project`: a row implies that earlier phases were passed. `phase`: a row is one trial or phase attempt."""

    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    """How to read 01/02/2024 or 14-11-30 in a column that cannot settle it."""

    decimal: Literal["point", "comma"] | None = None
    """How to read 1.234 and 1,234 in a file that cannot settle it."""

    money_unit: Annotated[Text, AfterValidator(_money_unit)] | None = None
    """What amounts of money are in, where neither cell nor header says: `$`, `$k`, `$M`, `€M`, `$bn`."""

    separators: tuple[Text, ...] = (";", "|", "\n")
    """What stands between several companies, mechanisms or other categories in one cell."""

    missing_values: Texts = ()
    """Further spellings of a blank cell."""

    text_columns: Texts = ()
    """Features to read as categories, whatever their values look like."""

    known_at: date | None = None
    """The day on which the file was exported. Unless given, the latest start or outcome in it."""

    phase3_ends_at: Literal["filing", "approval"] = "filing"
    """What counts as passing phase III in a file of your own."""
