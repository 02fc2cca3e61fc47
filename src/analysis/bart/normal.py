"""The normal distribution in single precision, without branches or library calls, so that loops over it vectorise."""

import math

import numpy as np

from analysis.bart.jit import kernel


@kernel
def cdf(x: float) -> float:
    return 0.5 * math.erfc(-x * 0.7071067811865476)


@kernel
def above(low: float, rng: np.random.Generator) -> float:
    if low < 0.3:
        while True:
            x = rng.standard_normal()
            if x > low:
                return x
    rate = (low + math.sqrt(low * low + 4)) / 2
    while True:
        x = low + rng.standard_exponential() / rate
        if 2 * rng.standard_exponential() > (x - rate) ** 2:
            return x
