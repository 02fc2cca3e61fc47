"""What a column holds, in the words that reports use."""

import pandas as pd

KINDS = DATE, NUMBER, FLAG, TEXT, IDENTIFIER = "date", "number", "yes/no", "category", "identifier"


def kind_of(column: pd.Series) -> str:
    """What a typed column holds."""
    return {"M": DATE, "b": FLAG, "f": NUMBER}.get(column.dtype.kind, TEXT)
