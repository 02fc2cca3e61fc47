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
from analysis.data.columns import Role
from analysis.data.table import ProjectTable
from analysis.errors import InputError, UnsupportedError
from analysis.features.track_records import PARENTS
from analysis.forecast.intervals import summary
from analysis.forecast.pipeline import Pipeline
from analysis.settings import suggest

MAX_COMBINATIONS = 256
MAX_ROWS = 200  # of a larger group, this many stand for all
UNSEEN, ALREADY = "the forecast does not use it", "it is so already"
BLANK = "set against a blank, so part of the move may come from knowing the value"

type Change = dict[str, Any]  # column -> its new value


def what_if(pipeline: Pipeline, rows: pd.DataFrame, changes: Mapping[str, Any]) -> pd.DataFrame:
    """Each combination of `changes`, best first: the mean `p_success` of `n` rows, and the `points` that it moves by.

    `changes` gives each column one value or a list. Without any, the yes/no features that a sponsor can choose are
    tried. A change that the forecast cannot see has no points. `note` says so, and flags a value that is out of range.
    """
    rows = rows[rows["phase"].isin([phase for phase in schema.PHASES if pipeline.scorer.is_ranked(phase)])]
    if rows.empty:
        raise UnsupportedError("These projects get a base rate whatever they are like, so no change can be judged.")
    rows = rows.sample(min(len(rows), MAX_ROWS), random_state=pipeline.settings.seed)
    options = parse_changes(pipeline, changes) if changes else _choices(pipeline, rows)
    singles = _compare(pipeline, rows, [{name: value} for name, values in options.items() for value in values])
    # A change that does nothing would only repeat the others. None leaves a column as it is.
    moves = iter(singles["moves"])
    tried = [[None, *(value for value in values if next(moves))] for values in options.values()]
    combinations = (
        {name: value for name, value in zip(options, values, strict=True) if value is not None}
        for values in product(*tried)
    )
    found = pd.concat([singles, _compare(pipeline, rows, [change for change in combinations if len(change) > 1])])
    return found.drop(columns="moves").sort_values("points", ascending=False, kind="stable", ignore_index=True)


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


def _compare(pipeline: Pipeline, rows: pd.DataFrame, combinations: list[Change]) -> pd.DataFrame:
    if not combinations:
        return pd.DataFrame()
    table, taught = pipeline.table, pipeline.table.rows.loc[lambda held: held["phase"].isin(rows["phase"])]
    seen = ({name: value for name, value in change.items() if name in pipeline.columns} for change in combinations)
    draws = pipeline.scorer.chances(pd.concat([changed(table, rows, c) for c in [{}, *seen]], ignore_index=True))
    now, *others = draws.reshape(len(draws), -1, len(rows)).mean(axis=2, dtype=float).T
    found = []
    for change, then in zip(combinations, others, strict=True):
        line = {"change": _describe(table, change), "changes": len(change), "n": len(rows), "p_now": now.mean()}
        result = {"p_success": then.mean()} | summary(100 * (then - now), "points")
        if moves := not np.allclose(then, now, rtol=0, atol=1e-7):
            flags = [_out_of_range(table, taught[name], change[name]) for name in change]
            note = "; ".join(filter(None, [*flags, BLANK * bool(rows[list(change)].isna().all().any())]))
        elif all(
            name in pipeline.columns and rows[name].eq(value).fillna(False).all() for name, value in change.items()
        ):
            note = ALREADY
        else:
            note, result = UNSEEN, dict.fromkeys(result, np.nan)
        found.append(line | result | {"note": note, "moves": moves})
    return pd.DataFrame(found)


def _out_of_range(table: ProjectTable, held: pd.Series, value: Any) -> str:
    """Why the model has not met this value in these phases; empty if it has."""
    label = table.label(str(held.name))
    if isinstance(value, float) and not held.min() <= value <= held.max():
        return f"{label} is outside the training range, {held.min():,.4g} to {held.max():,.4g}"
    if not isinstance(value, float) and not schema.members(held.drop_duplicates()).eq(str(value)).any():
        return f"{label} never has this value in training"
    return ""


def _describe(table: ProjectTable, change: Mapping[str, Any]) -> str:
    return "; ".join(f"{table.label(name)}: {schema.spell(value)}" for name, value in change.items())


def _choices(pipeline: Pipeline, rows: pd.DataFrame) -> dict[str, list[Any]]:
    """Each yes/no feature that a sponsor can choose, set to yes; or to no, where all rows have it already."""
    flags = rows[pipeline.columns].select_dtypes("boolean").fillna(False)
    if choices := {name: [not flags[name].all()] for name in flags if pipeline.table.columns[name].is_choice}:
        return choices
    raise UnsupportedError("No column is known to be a sponsor's choice. Name the ones to change in `what_if`.")


def parse_changes(pipeline: Pipeline, changes: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The values to try, as their columns hold them."""
    table, options = pipeline.table, {}
    attributes = list(table.rows[table.having(Role.CATEGORY, Role.FEATURE)].select_dtypes(exclude="datetime"))
    for name, given in changes.items():
        if name not in attributes:
            raise InputError(f"Setting 'what_if' names {name!r}, which is not a feature.{suggest(name, attributes)}")
        values = given if isinstance(given, list | tuple) else [given]
        if not values:
            raise InputError(f"Setting 'what_if' gives {name!r} no value to try.")
        options[name] = list(dict.fromkeys(_value(table.rows[name], value) for value in values))
    if (count := prod(len(values) + 1 for values in options.values()) - 1) > MAX_COMBINATIONS:
        raise InputError(f"Setting 'what_if' makes {count:,} combinations, and at most {MAX_COMBINATIONS} are tried.")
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
