"""Forecasts for projects with some attributes changed. The model has learned associations, so these are too."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from analysis.data import schema
from analysis.data.cohorts import last_day
from analysis.data.table import ProjectTable
from analysis.errors import InputError, UnsupportedError
from analysis.features.track_records import PARENTS
from analysis.forecast.intervals import summary
from analysis.forecast.pipeline import Pipeline
from analysis.settings import suggest

MAX_COMBINATIONS = 256
MAX_DEFAULT_COLUMNS = 4
MAX_ROWS = 200  # of a larger group, this many stand for all

type Options = dict[str, list[Any]]  # column -> the values to try


def what_if(pipeline: Pipeline, rows: pd.DataFrame, changes: Mapping[str, Any]) -> pd.DataFrame:
    """Each combination of `changes`, best first: the mean `p_success` of `n` rows, and the `points` that it moves by.

    `changes` gives each column one value or a list. Without any, the yes/no features that matter most are tried.
    """
    rows = rows.sample(min(len(rows), MAX_ROWS), random_state=pipeline.settings.seed)
    options = parse_changes(pipeline, changes) if changes else _yes_or_no(pipeline, rows)
    if (count := prod(len(values) + 1 for values in options.values()) - 1) > MAX_COMBINATIONS:
        raise InputError(f"Setting 'what_if' makes {count:,} combinations, and at most {MAX_COMBINATIONS} are tried.")
    # None leaves a column as it is.
    combinations = [
        {name: value for name, value in zip(options, values, strict=True) if value is not None}
        for values in product(*([None, *values] for values in options.values()))
    ]
    return _compare(pipeline, rows, combinations[1:]).sort_values("points", ascending=False, ignore_index=True)


def changed(table: ProjectTable, rows: pd.DataFrame, change: Mapping[str, Any]) -> pd.DataFrame:
    """`rows` with the new values. A new disease brings its market and area along, and a dated feature its date."""
    values: dict[str, Any] = {}
    for name, parents in PARENTS.items():
        if name in change and len(examples := table.rows[table.rows[name] == change[name]]):
            values |= examples.filter(parents).iloc[0].to_dict()
    for name, value in change.items():
        if (dated := table.columns[name].dated_by) and dated in rows:
            since = pd.NaT if value is False else rows["phase_start"].fillna(last_day(table))
            values[dated] = rows[dated].where((rows[name] == value).fillna(False), since)
    return rows.assign(**values | dict(change)).astype(rows.dtypes)


def _compare(pipeline: Pipeline, rows: pd.DataFrame, combinations: list[dict[str, Any]]) -> pd.DataFrame:
    table = pipeline.table
    variants = pd.concat([changed(table, rows, change) for change in [{}, *combinations]], ignore_index=True)
    draws = pipeline.scorer.chances(variants)
    now, *others = draws.reshape(len(draws), -1, len(rows)).mean(axis=2, dtype=float).T
    return pd.DataFrame(
        {"change": _describe(table, change), "changes": len(change), "n": len(rows)}
        | {"p_now": now.mean(), "p_success": then.mean()}
        | summary(100 * (then - now), "points")
        for change, then in zip(combinations, others, strict=True)
    )


def _describe(table: ProjectTable, change: Mapping[str, Any]) -> str:
    return "; ".join(f"{table.label(name)}: {schema.spell(value)}" for name, value in change.items())


def _yes_or_no(pipeline: Pipeline, rows: pd.DataFrame) -> Options:
    """Each yes/no feature that the model responds to, set to yes; or to no, where all rows have it already."""
    flags = rows[pipeline.columns].select_dtypes("boolean").fillna(False)
    flips = [{name: not flags[name].all()} for name in flags]
    sizes = _compare(pipeline, rows, flips)["points"].abs().to_numpy() if flips else np.zeros(0)
    largest = sorted(i for i in np.argsort(-sizes, kind="stable")[:MAX_DEFAULT_COLUMNS] if sizes[i] > 0)
    if not largest:
        raise UnsupportedError("The model responds to no yes/no feature. Name other columns in the setting `what_if`.")
    return {name: [value] for i in largest for name, value in flips[i].items()}


def parse_changes(pipeline: Pipeline, changes: Mapping[str, Any]) -> Options:
    """The values to try, as their columns hold them."""
    options = {}
    for name, given in changes.items():
        if name not in pipeline.columns:
            raise InputError(f"Setting 'what_if' names {name!r}, which no model sees.{suggest(name, pipeline.columns)}")
        values = given if isinstance(given, list | tuple) else [given]
        if not values:
            raise InputError(f"Setting 'what_if' gives {name!r} no value to try.")
        options[name] = list(dict.fromkeys(_value(pipeline.table.rows[name], value) for value in values))
    return options


def _value(column: pd.Series, value: Any) -> bool | float | str:
    """`value` as the column holds it. A misspelt category would pass as a new one and mislead, so it is refused."""
    refusal = f"Setting 'what_if' cannot make {column.name!r} {value!r}"
    if pd.api.types.is_string_dtype(column.dtype):
        known = {name.casefold(): name for name in schema.members(column.drop_duplicates())}
        if str(value).casefold() not in known:
            raise InputError(f"{refusal}: no project has that value.{suggest(str(value), list(known.values()))}")
        return known[str(value).casefold()]
    is_flag = pd.api.types.is_bool_dtype(column)
    try:
        return TypeAdapter(bool if is_flag else FiniteFloat).validate_python(value)
    except ValidationError:
        raise InputError(f"{refusal}: it takes {'yes or no' if is_flag else 'a number'}.") from None
