"""What to call a feature on a page, and what it means."""

from analysis.data.table import ProjectTable

# The end of a derived feature's name: its label and its definition, in which {} stands for the column's own label.
_DERIVED = {
    "rate": (
        "{} success rate",
        "The share that passed, among the decided training projects with the same phase and {}. With few of them, "
        "it is pulled towards the rate of a broader group.",
    ),
    "count": ("{}: decided projects", "How many decided training projects have the same phase and {}."),
    "area:rate": (
        "{} success rate in this area",
        "The share that passed, among the decided training projects with the same phase, therapeutic area and {}.",
    ),
    "area:count": (
        "{}: decided projects in this area",
        "How many decided training projects have the same phase, therapeutic area and {}.",
    ),
    "elsewhere": (
        "{} validated elsewhere",
        "Whether a training project with the same {} has passed phase III in another indication.",
    ),
}


def feature_label(table: ProjectTable, feature: str) -> str:
    """The readable name of a column of `Design`'s output."""
    name, is_level, level = feature.partition("=")
    if is_level:
        return f"{table.label(name)}: {level}"
    column, _, record = feature.partition(":")
    if feature == "molecule:elsewhere":
        return f"{table.label(column)} marketed elsewhere"
    return _DERIVED[record][0].format(table.label(column)) if record in _DERIVED else table.label(feature)


def derived_meaning(table: ProjectTable, feature: str) -> str:
    """The definition of a column of `TrackRecords`' output."""
    column, _, record = feature.partition(":")
    return _DERIVED[record][1].format(table.label(column).lower())
