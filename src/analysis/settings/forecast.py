"""Settings for pipeline forecasts, costs and portfolios."""

from analysis.settings.base import Group


class ForecastSettings(Group):
    project: str | None = None
    """The project whose card the portfolio chapter shows."""
