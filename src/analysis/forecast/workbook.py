"""A forecast with the sheets that let it travel without the book."""

import pandas as pd

from analysis.data.schema import PHASES
from analysis.forecast.about import about
from analysis.forecast.path import LaunchPath
from analysis.forecast.pipeline import Pipeline


def workbook(pipeline: Pipeline, path: LaunchPath, forecasts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The `forecasts` of `path`, their rates, their launches by year, their accuracy, and how they were made."""
    phases = list(PHASES[path.stage.min() :]) if path.is_list else list(pipeline.methods)
    matches = path.holdings.matches.drop(columns="position")
    return {
        "Forecasts": forecasts,
        "Rates": _means(forecasts) if path.is_list else pipeline.rates(),
        "Launches": pipeline.launches_by_year(path),
        "Accuracy": pipeline.accuracy.table(phases),
        "About": about(pipeline.accuracy, phases, path.holdings.remarks),
    } | ({"Matches": matches} if len(matches) else {})


def _means(forecasts: pd.DataFrame) -> pd.DataFrame:
    means = {"rate": "p_success", "base": "p_base", "paper": "p_paper", "benchmark": "p_benchmark"}
    columns = {name: (column, "mean") for name, column in means.items()}
    return forecasts.groupby("phase").agg(n=("phase", "size"), method=("method", "first"), **columns).reset_index()
