"""What to call a feature on a page."""

from analysis.data.table import ProjectTable

_RECORDS = {
    "rate": "{} success rate",
    "count": "{}: decided projects",
    "area:rate": "{} success rate in this area",
    "area:count": "{}: decided projects in this area",
}
_ELSEWHERE = {"mechanism": "{} validated elsewhere", "molecule": "{} marketed elsewhere"}


def feature_label(table: ProjectTable, feature: str) -> str:
    """The readable name of a column of `Design`'s output."""
    name, is_level, level = feature.partition("=")
    if is_level:
        return f"{table.label(name)}: {level}"
    column, _, record = feature.partition(":")
    if record == "elsewhere":
        return _ELSEWHERE[column].format(table.label(column))
    return _RECORDS[record].format(table.label(column)) if record in _RECORDS else table.label(feature)
