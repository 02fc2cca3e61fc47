"""What the forecasts of a table's on-going projects add up to."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.labels import Phase3End
from analysis.data.literature import OVERALL, literature_rates
from analysis.data.schema import PHASES
from analysis.forecast import stages
from analysis.forecast.intervals import bounds, summary
from analysis.forecast.listing import listing
from analysis.forecast.path import LaunchPath
from analysis.forecast.scorer import N_DRAWS, Scorer


@dataclass(frozen=True)
class Totals:
    """What most results need of the draws, which are too large to cache.

    Attributes:
        summary: That of the path.
        running: Draws of each phase's mean chance. `by_paper` has the same by the paper's method.
        launches: Their number in each future and year.
        notes: The scorer's, which would else need its model loaded.
    """

    summary: pd.DataFrame
    forecast: pd.DataFrame
    running: dict[str, NDArray]
    by_paper: dict[str, NDArray]
    launches: NDArray
    notes: list[str]

    @classmethod
    def of(cls, path: LaunchPath, paper: Scorer) -> Self:
        """One pass over the draws, a block at a time."""
        summaries, means, sums, launches = [], [], np.zeros((2, N_DRAWS, len(PHASES))), []
        for block in path.blocks():
            theirs, here = paper.chances(block.rows), block.stage[:, None] == np.arange(len(PHASES))
            summaries.append(block.summarise_draws())
            means.append(theirs.mean(axis=0, dtype=float))
            sums += [(block.model_draws[..., :-1] * here).sum(axis=1, dtype=float), theirs @ here.astype(float)]
            launches.append(block.futures().counts())
        path.summary = pd.concat(summaries, ignore_index=True)
        counts = np.bincount(path.stage, minlength=len(PHASES))
        running, by_paper = ({p: s[:, i] / counts[i] for i, p in enumerate(PHASES) if counts[i]} for s in sums)
        forecast = listing(path, np.concatenate(means))
        return cls(path.summary, forecast, running, by_paper, np.sum(launches, axis=0), path.scorer.notes)

    def rates(self, entering: dict[str, NDArray], phase3_ends_at: Phase3End) -> pd.DataFrame:
        """See `Pipeline.rates`."""
        found = [
            {"phase": phase}
            | summary(draws, "rate")
            | summary(entering.get(phase, [np.nan]), "entering", prefix="entering_")
            | summary(self.by_paper[phase], "paper", prefix="paper_")
            for phase, draws in self.running.items()
        ]
        if len(found) == len(entering) == len(PHASES):
            overall = np.prod(list(entering.values()), axis=0)
            product = np.prod([draws.mean() for draws in entering.values()])  # as a reader would work it out
            both = summary(overall, "rate") | summary(overall, "entering", prefix="entering_")
            found.append({"phase": OVERALL} | both | {"rate": product, "entering": product})
        plain = self.forecast.groupby("phase").agg(
            n=("phase", "size"),
            method=("method", "first"),
            base=("p_base", "first"),
            n_base=("n_base", "first"),
            benchmark=("p_benchmark", "mean"),
        )
        published = literature_rates(phase3_ends_at)
        published.columns = ["literature", "literature_low", "literature_high"]
        return pd.DataFrame(found).join(plain.astype({"n": "Int64"}), on="phase").join(published, on="phase")

    def approvals(self) -> dict[str, float]:
        """The `expected` number, with 95% bounds that include the projects' luck."""
        low, high = np.round(bounds(self.launches.sum(axis=1)))
        return {"expected": float(self.forecast["p_approval"].sum()), "low": float(low), "high": float(high)}

    def approvals_between(self, decided: pd.Series) -> dict[str, float]:
        """The `least` and `most` to expect, if only the share `decided` of each phase is, and the rest fail or pass."""
        chances = stages.numbers(self.forecast, "p_{}")
        shares = np.append(decided.reindex(PHASES).fillna(0), 1)
        least, most = (np.nanprod(chances * shares + rest * (1 - shares), axis=1).sum() for rest in (0, 1))
        return {"least": float(least), "most": float(most)}
