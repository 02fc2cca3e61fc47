"""Settings for the comparison of models."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from analysis.settings.base import Group, listed

Phase = Literal["I", "II", "III"]
ModelName = Literal["BART", "RF", "C5.0-style", "SVM", "PROBIT", "ANN", "DT", "ENSEMBLE"]


@dataclass(frozen=True)
class Effort:
    """How much work a preset spends. Every preset runs every analysis."""

    repeats: int  # random splits in the main comparison
    side_repeats: int  # random splits for each robustness check and each step of the leakage ladder
    nested_repeats: int  # splits on which preprocessing and tuning are chosen afresh
    selection_rows: int | None  # cap on the training rows that preprocessing and tuning are chosen on
    full_grids: bool


PRESETS = {
    "quick": Effort(repeats=10, side_repeats=3, nested_repeats=1, selection_rows=2000, full_grids=False),
    "paper": Effort(repeats=100, side_repeats=10, nested_repeats=2, selection_rows=None, full_grids=True),
}


def _choices(literal: Any, aliases: dict[str, str]) -> tuple[BeforeValidator, AfterValidator]:
    """Accept the options of `literal` in any case and order, and return them in their own order."""
    options = get_args(literal)
    spellings = {option.upper(): option for option in options} | aliases

    def respell(value: Any) -> Any:
        items = listed(value)
        if not isinstance(items, list | tuple | set):
            return items
        return [spellings.get(str(item).upper(), item) for item in items]

    return BeforeValidator(respell), AfterValidator(lambda chosen: tuple(o for o in options if o in chosen))


_PHASES = _choices(Phase, {"1": "I", "2": "II", "3": "III"})
_LEARNERS = _choices(ModelName, {"C5.0": "C5.0-style", "C50": "C5.0-style"})


class ValidationSettings(Group):
    preset: Literal["quick", "paper"] = "quick"
    """`quick` runs every analysis with fewer repeats and smaller grids; `paper` is the full protocol."""

    seed: int = Field(default=0, ge=0)
    """Seeds every split and every fit."""

    repeats: int = Field(default_factory=lambda given: PRESETS[given["preset"]].repeats, ge=1, le=10_000)
    """Random splits into training and validation rows. The preset sets it."""

    phases: Annotated[tuple[Phase, ...], *_PHASES, Field(min_length=1)] = get_args(Phase)
    """The phases to model."""

    models: Annotated[tuple[ModelName, ...], *_LEARNERS, Field(min_length=1)] = get_args(ModelName)
    """The learners to compare. HIST and DISCR always run, and so does BART in the chapters about it."""

    validation_share: float = Field(default=0.3, ge=0.05, le=0.7)
    """The share of decided projects that each split holds out."""

    bart_engine: Literal["numba", "pymc"] = "numba"
    """Phasebook's own sampler, or PyMC-BART."""

    @field_validator("models")
    @classmethod
    def _ensemble_has_members(cls, models: tuple[str, ...]) -> tuple[str, ...]:
        if "ENSEMBLE" in models and len(models) < 3:
            raise ValueError("the ensemble needs at least two other learners")
        return models

    @property
    def effort(self) -> Effort:
        return PRESETS[self.preset]

    @property
    def side_repeats(self) -> int:
        return min(self.repeats, self.effort.side_repeats)
