"""How long the chains run."""

from typing import NamedTuple

import numpy as np


class Schedule(NamedTuple):
    """One chain for each seed. It discards `n_burn` sweeps, then keeps every `thin`-th until it has `n_draws`."""

    seeds: list[np.random.SeedSequence]
    n_burn: int
    n_draws: int
    thin: int
