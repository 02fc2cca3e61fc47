"""ArviZ's checks of a sampler."""

import warnings
from typing import Any

from matplotlib import ticker
from matplotlib.figure import Figure

from analysis.exhibits import style

_CHAINS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933"]


def trace_and_ranks(draws: Any, axis: str) -> Figure:
    """A trace plot over a rank plot, for each phase of `draws`: a `DataArray` of `phase`, `chain` and `draw`."""
    import arviz_plots as azp  # slow to import, and few pages need it
    import xarray as xr

    phases = draws["phase"].to_numpy()
    figure, grid = style.canvas(4.4, nrows=2, ncols=len(phases), squeeze=False)
    posterior = xr.DataTree.from_dict({"posterior": draws.to_dataset(name="draws")})

    def on(row: Any) -> Any:
        """ArviZ's handle on one row of our panels."""
        panels = xr.Dataset({"figure": xr.DataArray(figure), "plot": xr.DataArray(row, coords={"phase": phases})})
        aesthetics = {"color": ["chain"], "overlay": ["chain"]}
        return azp.PlotCollection(
            posterior["posterior"].dataset, xr.DataTree(panels), aes=aesthetics, backend="matplotlib", color=_CHAINS
        )

    thin = {"width": 0.6, "alpha": 0.6}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "At least one parameter has an ESS below")
        azp.plot_trace(
            posterior,
            plot_collection=on(grid[0]),
            visuals={"trace": thin, "title": False, "ticklabels": False, "xlabel": False},
        )
        azp.plot_rank(
            posterior,
            plot_collection=on(grid[1]),
            visuals={"ecdf_lines": thin, "title": False, "xlabel": False, "remove_axis": False},
        )
    for phase, (trace, ranks) in zip(phases, grid.T, strict=True):
        # ArviZ's test of the ranks needs 100 effective draws a chain. Each page gives R-hat and the ESS in its place.
        for mark in [*ranks.texts, *ranks.collections]:
            mark.remove()
        trace.set(title=f"Phase {phase}", xlabel="Draw")
        ranks.set(xlabel="Rank among all chains' draws")
        ranks.xaxis.set_major_locator(ticker.FixedLocator([0, 0.5, 1]))
    grid[0, 0].set_ylabel(axis)
    grid[1, 0].set_ylabel("Excess share below it")
    return figure
