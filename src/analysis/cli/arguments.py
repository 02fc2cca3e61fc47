"""From `-p NAME VALUE` and `study.yml` to validated settings, and the checks that come before any work."""

import ast
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import yaml

from analysis.errors import InputError
from analysis.publish.sources import BUILT_IN_DATA, input_files
from analysis.settings import Settings, suggest
from analysis.settings.columns import ColumnSettings
from analysis.settings.reading import ReadingSettings
from analysis.settings.registry import RegistrySettings

if TYPE_CHECKING:
    from analysis.data.table import ProjectTable


class _TextLoader(yaml.SafeLoader):
    """Leaves `007`, `No` and `2018-01-01` as typed. The settings model knows which of them are numbers."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


_TextLoader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(~|null|)$"), ["~", "n", ""])


class _PlainLoader(_TextLoader):
    """Also reads yes, no and decimal numbers, but none of YAML's dates, octals and times of day."""


for _tag, _pattern in {
    "bool": "(?i:true|false|yes|no)",
    "int": r"[-+]?(0|[1-9]\d*)",
    "float": r"[-+]?((0|[1-9]\d*)?\.\d+|0|[1-9]\d*)([eE][-+]?\d+)?",
}.items():
    _PlainLoader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^{_pattern}$"), None)

_DATA_SETTINGS = {
    *("data", "snapshots", "unphased_stops", "assets", "previous", "cost_column", "value_column", "show_projects"),
    *(name for group in (ReadingSettings, ColumnSettings, RegistrySettings) for name in group.model_fields),
}


def read_settings(file: Path | None, pairs: list[tuple[str, str]], **flags: Any) -> Settings:
    """The file's settings, overridden by `-p` and then by flags such as `--data`, with every path made absolute."""
    from_file = _read_file(file) if file else {}
    typed = {name: _value(name, text) for name, text in pairs}
    typed |= {name: value for name, value in flags.items() if value is not None}
    settings = Settings.parse(from_file | typed)
    anchored = {}
    for name in settings.model_fields_set:
        folder = file.absolute().parent if file and name not in typed else Path.cwd()
        value = getattr(settings, name)
        if name == "data" and value not in BUILT_IN_DATA:
            anchored[name] = str(_anchor(Path(value), folder))
        else:
            anchored[name] = _anchor(value, folder)
    return settings.model_copy(update=anchored)


def split_own(
    pairs: list[tuple[str, str]], declared: dict[str, ast.expr]
) -> tuple[list[tuple[str, str]], dict[str, Any]]:
    """Part the settings from the parameters that only a fork declares."""
    known = [*Settings.model_fields, *declared]
    own = {}
    for name, text in pairs:
        if name not in known:
            raise InputError(f"There is no setting or parameter called {name!r}.{suggest(name, known)}")
        if name not in Settings.model_fields:
            own[name] = _own_value(name, text, declared[name])
    return [(name, text) for name, text in pairs if name not in own], own


def kept_from(book: Mapping[str, Any], settings: Settings, own: Collection[str] = ()) -> dict[str, Any]:
    """What a rerun keeps of a `book`'s settings: its data and how that is read, unless the run names data itself.

    Args:
        own: The settings that a fork sets for itself.
    """
    given = {*settings.model_fields_set, *own}
    if "data" not in given:
        names = _DATA_SETTINGS
    else:  # licensed data stays licensed
        names = {"show_projects"} if "data" in own or settings.data == book.get("data") else set()
    usual = Settings().model_dump(mode="json")
    return {name: value for name, value in book.items() if name in names - given and value != usual[name]}


def require_file(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"There is no file at {path}.")
    return path


def require_files(settings: Settings) -> list[Path]:
    return [path if path.is_dir() else require_file(path) for path in input_files(settings)]


def require_portfolio(settings: Settings, table: ProjectTable) -> None:
    """The last chapters would find these mistakes too, but only after all the others have run."""
    if settings.previous:
        from analysis.data.saved_forecast import read_forecast

        read_forecast(require_file(settings.previous), settings)
    named = {"assets", "project", "portfolio", "what_if", "cost_column", "value_column"}
    if settings.model_fields_set & {*named, "budget", "annual_budget", "deal"}:
        from analysis.decisions.portfolio import Portfolio
        from analysis.experiment import Experiment
        from analysis.forecast.pipeline import Pipeline

        Portfolio(Pipeline(Experiment(table, settings))).check_settings()


def require_cluster(settings: Settings) -> None:
    if settings.scheduler:
        from analysis.workers import connect

        connect(settings.scheduler)


def _read_file(file: Path) -> dict[str, Any]:
    values = _load(require_file(file).read_bytes(), str(file)) or {}
    if not isinstance(values, dict):
        raise InputError(f"{file} should hold one `name: value` line for each setting.")
    return {str(name): value for name, value in values.items() if value is not None}


def _value(name: str, text: str) -> Any:
    """A list or mapping may be written as YAML or JSON, but a setting that holds text takes it as typed."""
    annotation = Settings.model_fields[name].annotation if name in Settings.model_fields else str
    holds_text = annotation in (str, Path) or set(get_args(annotation)) in ({str, type(None)}, {Path, type(None)})
    if holds_text or not text.startswith(("[", "{", "null")):
        return text
    try:
        return _load(text, f"Setting {name!r}")
    except InputError:
        if str in get_args(annotation):  # a name such as "[Bracket] Bio"
            return text
        raise


def _own_value(name: str, text: str, default: ast.expr) -> Any:
    """A fork's parameter has its default's type. Where that says nothing, `010` and `2024-01-31` stay text."""
    kind = type(default.value) if isinstance(default, ast.Constant) else None
    if kind is str:
        return text
    if kind in (int, float) and re.fullmatch(r"[-+]?\d+", text):
        return int(text)
    try:
        return _load(text, f"Parameter {name!r}", _PlainLoader)
    except InputError:
        if isinstance(default, ast.List | ast.Tuple | ast.Dict):
            raise
        return text


def _load(text: str | bytes, subject: str, loader: type[yaml.SafeLoader] = _TextLoader) -> Any:
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise InputError(f"{subject} is not valid YAML: {error}") from None


def _anchor(value: Any, folder: Path) -> Any:
    if isinstance(value, dict):
        return {key: _anchor(item, folder) for key, item in value.items()}
    return folder / value.expanduser() if isinstance(value, Path) else value
