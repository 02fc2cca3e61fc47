"""Frames that a cache key stands for, and that must therefore never change."""

import hashlib

import pandas as pd


class Copied:
    """A dataclass field that takes and hands out copies of its frame. They are deep: `.array` evades copy-on-write."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: object, owner: type) -> pd.DataFrame:
        if holder is None:
            raise AttributeError(self.name)  # tells `dataclass` that the field has no default
        return vars(holder)[self.name].copy()

    def __set__(self, holder: object, frame: pd.DataFrame) -> None:
        vars(holder)[self.name] = frame.copy()


def fingerprint_of(frame: pd.DataFrame) -> str:
    """A hash of a frame's values, names and types."""
    digest = hashlib.sha256(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())
    digest.update(repr([(name, str(dtype)) for name, dtype in frame.dtypes.items()]).encode())
    return digest.hexdigest()
