"""A column of a user's file. It is understood one distinct value at a time, so time is linear in its rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.export import unescape
from analysis.data.reading.vocabulary import tidy
from analysis.errors import SHOWN, some


@dataclass(frozen=True)
class Cells:
    """`codes` holds each row's position in `values`, or -1 where it is blank, under the row's number."""

    header: str
    codes: pd.Series
    values: list[Any]

    @classmethod
    def of(cls, header: object, column: pd.Series) -> Self:
        codes, distinct = pd.factorize(column)
        values = [unescape(value).strip() if isinstance(value, str) else value for value in distinct.tolist()]
        title = "" if pd.isna(header) else unescape(tidy(header))
        return cls(title, pd.Series(codes, column.index), values).without([""])

    def without(self, blanks: Collection[str]) -> Self:
        """With each text that is among `blanks` made blank."""
        return self.keeping([not (isinstance(value, str) and value.casefold() in blanks) for value in self.values])

    def at(self, rows: pd.Index) -> Self:
        """Only these rows, and the values that they hold."""
        return (part := replace(self, codes=self.codes[rows])).keeping(part.counts > 0)

    @property
    def counts(self) -> NDArray:
        """How many rows hold each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def spread(self, meanings: Sequence[Any], dtype: str) -> pd.Series:
        """The column, with each value replaced by its meaning."""
        return pd.Series(pd.array(meanings, dtype=dtype).take(self.codes.to_numpy(), allow_fill=True), self.codes.index)

    def cite(self, faulty: Iterable[bool]) -> str:
        """The values that `faulty` marks, each with the first row that holds it."""
        positions = np.flatnonzero(list(faulty))
        shown = [f"{tidy(self.values[at])[:60]!r} (row {(self.codes == at).idxmax()})" for at in positions[:SHOWN]]
        return some(shown, len(positions))

    def keeping(self, kept: Sequence[bool] | NDArray) -> Self:
        """With each value that is not `kept` made blank."""
        recoded = np.append(np.where(kept, np.cumsum(kept, dtype=int) - 1, -1), -1)[self.codes]
        values = [value for value, keep in zip(self.values, kept, strict=True) if keep]
        return replace(self, codes=pd.Series(recoded, self.codes.index), values=values)
