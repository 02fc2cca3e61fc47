"""What a header, a phase or a status means. The words are in vocabulary.yml."""

import re
import unicodedata
from functools import lru_cache
from importlib.resources import files

import yaml

from analysis.data import schema
from analysis.settings.amounts import Scale, read_unit

WORDS = yaml.safe_load(files(__package__).joinpath("vocabulary.yml").read_bytes())
WITHDRAWN = "withdrawn"

_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_NUMBERED_STAGES = (schema.PRECLINICAL, *schema.PHASES, schema.APPROVED)
_FILLER = re.compile(r"\b(clinical|trials?|study|stage|early|in|at|during)\b")
_PHASE_NUMBER = re.compile(r"(?:phase|ph|p)? ?([0-4]|iv|i{1,3})(?: ?[abc]\b)*")
_PHASE_IN_HEADER = re.compile(r"\b(?:phase|ph) ?([1-3]|i{1,3})\b")


def tidy(value: object) -> str:
    """A cell as text, without stray spaces. A whole number that a spreadsheet made a float loses its `.0`."""
    text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split())


def words(value: object) -> str:
    """A cell's words in lower case, without punctuation."""
    return " ".join(re.findall(r"[^\W_]+", tidy(value).casefold()))


def column_name(header: object) -> str:
    """A header as Phasebook names its column.

    >>> column_name(" Phase II Cost ($M)")
    'phase2_cost_m'
    """
    name = _PHASE_IN_HEADER.sub(lambda found: "phase" + _NUMERALS.get(found[1], found[1]), words(header))
    return name.replace(" ", "_")


def names_a_phase(header: object) -> bool:
    """Whether a header is a clinical phase and no more, such as `Phase III`."""
    return bool(_PHASE_IN_HEADER.fullmatch(words(header)))


@lru_cache(4096)
def stem_and_unit(header: str) -> tuple[str, Scale | None]:
    """A header without the unit at its end, as in `Cost ($M)` or `cost_usd_m`, and that unit."""
    for gap in re.finditer(r"[\s_,(\[\uff08]+", header[:100]):
        if unit := read_unit(header[gap.end() :]):
            return header[: gap.start()], unit
    return header, None


@lru_cache(4096)
def squeezed(header: object) -> str:
    """A header in a form in which `DrugName` and `drug name` are the same."""
    return column_name(header).replace("_", "")


@lru_cache(4096, typed=True)
def stage_and_status(cell: object) -> tuple[str | None, str | None] | None:
    """The stage and the status that a cell names, where either may be absent. None if it is not understood.

    >>> stage_and_status("Abandoned - Ph2b"), stage_and_status("I/II"), stage_and_status("Paused?")
    (('II', 'failed'), ('II', None), None)
    """
    text = words(cell)
    if stage := _stage(text):
        return stage, None
    for phrase, status in _STATUS_PHRASES:
        rest, found = re.subn(rf"\b{phrase}\b", "", text, count=1)
        if found and ((stage := _stage(rest)) or not rest.strip()):
            return stage, status
    return None


def _stage(text: str) -> str | None:
    bare = " ".join(_FILLER.sub("", text).split())
    if named := _STAGE_NAMES.get(text.strip()) or _STAGE_NAMES.get(bare):
        return named
    if not bare or _PHASE_NUMBER.sub("", bare).strip() or re.search(r"\d\d", bare):
        return None
    return _NUMBERED_STAGES[max(int(_NUMERALS.get(number, number)) for number in _PHASE_NUMBER.findall(bare))]


_STAGE_NAMES = {name: stage for stage, names in WORDS["stages"].items() for name in names}
_STATUS_PHRASES = [(phrase, status) for status, phrases in WORDS["statuses"].items() for phrase in phrases]
