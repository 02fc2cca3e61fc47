"""From tidy frames to the tables that a reader sees."""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from analysis.data.schema import PHASES
from analysis.data.table import ProjectTable
from analysis.exhibits.text import is_missing, show

MEASURES = {
    "auc": "AUC",
    "bacc": "BACC",
    "gmean": "G-mean",
    "sens": "SENS",
    "spec": "SPEC",
    "ppv": "PPV",
    "npv": "NPV",
    "f1": "F1",
    "brier": "Brier",
    "log_loss": "Log loss",
}
LEARNERS = {
    "BART": "Bayesian additive regression trees",
    "RF": "random forest",
    "C5.0-style": "boosted decision trees",
    "SVM": "support vector machine",
    "PROBIT": "probit regression",
    "ANN": "artificial neural network",
    "DT": "a single decision tree",
    "ENSEMBLE": "a weighted mean of the best three",
    "DISCR": "stepwise probit regression",
    "HIST": "the indication's historical success rate",
}
METHODS = {"phasebook": "Phasebook's forecast", "paper": "BART, as in the paper", "base rate": "Base rate"}
MEASURES_CAPTION = (
    "Means over the splits. BACC is balanced accuracy, SENS sensitivity, SPEC specificity, and PPV and NPV the "
    "positive and negative predictive value. The AUC has Nadeau and Bengio's 95% interval, and the CSV has one for "
    "every measure. Its rows `auc_low` and `auc_high` are the means of DeLong's bounds, which the paper reports."
)


def spelled_out(names: Iterable[str]) -> str:
    """A key to the abbreviations among `names`.

    >>> spelled_out(["RF", "Mine", "DT"])
    'RF: random forest. DT: a single decision tree.'
    """
    return " ".join(f"{name}: {LEARNERS[name]}." for name in dict.fromkeys(names) if name in LEARNERS)


def named(frame: pd.DataFrame, headers: Mapping[str, str], optional: Collection[str] = ()) -> pd.DataFrame:
    """The columns in `headers`, in that order and under those headers. Only the `optional` ones may be absent.

    >>> named(pd.DataFrame({"n": [1]}), {"n": "Projects", "auk": "AUC"})
    Traceback (most recent call last):
    KeyError: "['auk'] not in index"
    """
    columns = [name for name in headers if name in frame or name not in optional]
    return frame[columns].rename(columns=headers).reset_index(drop=True)


def interval(frame: pd.DataFrame, value: str, spec: str, prefix: str = "") -> pd.Series:
    """Each `value` with its bounds, which are in the columns `low` and `high` after any `prefix`.

    >>> interval(pd.DataFrame({"mean": [0.8], "low": [0.75], "high": [0.85]}), "mean", ".2f").item()
    '0.80 (0.75 to 0.85)'
    """
    rows = frame[[value, f"{prefix}low", f"{prefix}high"]].itertuples(index=False)
    texts = [
        show(v, spec) + ("" if is_missing(low) else f" ({show(low, spec)} to {show(high, spec)})")
        for v, low, high in rows
    ]
    return pd.Series(texts, frame.index, dtype="str")


def by_phase(frame: pd.DataFrame, rows: Mapping[str, str], values: str | pd.Series) -> pd.DataFrame:
    """A column for each phase. `rows` gives the columns that label a row, with their headers."""
    cells = frame.assign(cell=frame[values] if isinstance(values, str) else values).rename(columns=rows)
    labels = cells[list(rows.values())].drop_duplicates()
    wide = cells.pivot(index=list(labels), columns="phase", values="cell").add_prefix("Phase ")
    return labels.join(wide, on=list(labels)).set_index(list(labels))


def measures(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each phase and model, with every measure's mean. The AUC has its interval too."""
    wide = summary.pivot_table("mean", ["phase", "model"], "metric", sort=False, dropna=False)
    aucs = summary[summary["metric"] == "auc"].set_index(["phase", "model"])
    wide = wide.assign(auc=interval(aucs, "mean", ".2f"))[list(MEASURES)]
    return wide.rename(columns=MEASURES).rename_axis(index=["Phase", "Model"], columns=None)


def most_training_rows(table: ProjectTable, validation_share: float) -> float:
    """About how many projects a split of the largest phase trains on."""
    return max(len(table.decided(phase)) for phase in PHASES) * (1 - validation_share)


def reaches_forward(steps: pd.DataFrame) -> bool:
    """Whether the ladder's last step, the only one without splits, could be taken."""
    return bool(steps.loc[steps["splits"].isna(), "auc"].notna().any())


def step_names(steps: pd.DataFrame) -> pd.Series:
    """The ladder's steps as a reader sees them."""
    names = steps["step"].str[0].str.upper() + steps["step"].str[1:]
    return names.mask(steps["mistake"], names + " (a deliberate mistake)")


def p_value(p: float) -> str:
    """Three decimals, or a bound below them."""
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
