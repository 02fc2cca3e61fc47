"""The normal distribution in single precision, without branches or library calls, so that loops over it vectorise.

Every constant is a `float32`: one Python float would promote the whole loop to half as many lanes.
"""

import math

import numpy as np
from numpy import float32 as f32

from analysis.bart.jit import kernel

_ONE, _HALF, _LN2 = f32(1), f32(0.5), f32(math.log(2))
_FARTHEST = f32(12)  # standard deviations; the tail beyond would underflow
_MANTISSA, _BIAS = np.int32(23), np.int32(127)


def _polynomial(*coefficients: float) -> tuple[f32, ...]:
    """From the highest power down."""
    return tuple(map(f32, coefficients))


_EXP = _polynomial(*(1 / math.factorial(power) for power in range(6, -1, -1)))
_ATANH = _polynomial(*(2 / power for power in range(11, 0, -2)))
# Numerical Recipes' fit to erfc, with a relative error of 1.2e-7 everywhere.
_ERFC = _polynomial(
    0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807,
    -0.18628806, 0.09678418, 0.37409196, 1.00002368, -1.26551223,
)  # fmt: skip
# Wichura's (1988) algorithm AS 241, to seven digits: a numerator and a denominator for each of three regions.
_CENTRE = _polynomial(59.10937472, 159.29113202, 50.434271938, 3.3871327179)
_CENTRE_BELOW = _polynomial(67.1875636, 78.757757664, 17.895169469, 1)
_TAIL = _polynomial(0.17023821103, 1.3067284816, 2.75681539, 1.4234372777)
_TAIL_BELOW = _polynomial(0.12021132975, 0.7370016425, 1)
_FAR_TAIL = _polynomial(0.017337203997, 0.42868294337, 3.081226386, 6.657905115)
_FAR_TAIL_BELOW = _polynomial(0.012258202635, 0.24197894225, 1)


@kernel
def cdf(x: f32) -> f32:
    """The probability of a value below `x`."""
    z = min(abs(x), _FARTHEST) * f32(math.sqrt(0.5))
    t = _ONE / (_ONE + _HALF * z)
    tail = _HALF * t * _exp(_horner(_ERFC, t) - z * z)
    return tail if x < 0 else _ONE - tail


@kernel
def quantile(p: f32) -> f32:
    """The inverse of `cdf`, for `0 < p < 1`."""
    q = p - _HALF
    central, square = abs(q) <= f32(0.425), f32(0.180625) - q * q
    r = np.sqrt(-_log(min(p, _ONE - p)))
    top = _horner(_TAIL, r - f32(1.6)) if r <= f32(5) else _horner(_FAR_TAIL, r - f32(5))
    bottom = _horner(_TAIL_BELOW, r - f32(1.6)) if r <= f32(5) else _horner(_FAR_TAIL_BELOW, r - f32(5))
    top = q * _horner(_CENTRE, square) if central else np.copysign(top, q)
    return top / (_horner(_CENTRE_BELOW, square) if central else bottom)


@kernel
def above(low: f32, tail: f32) -> f32:
    """The value that leaves the probability `tail` above it. Rounding cannot take it below `low`."""
    return max(low, -quantile(max(tail, f32(1e-37))))


@kernel
def uniform(stream: np.uint64, index: int) -> f32:
    """Number `index` of a SplitMix64 stream, strictly between 0 and 1. It needs none of the numbers before it."""
    bits = stream + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (f32(np.int32(bits >> np.uint64(41))) + _HALF) * f32(2.0**-23)


@kernel
def _horner(coefficients: tuple[f32, ...], x: f32) -> f32:
    value = coefficients[0]
    for coefficient in coefficients[1:]:
        value = value * x + coefficient
    return value


@kernel
def _exp(x: f32) -> f32:
    power = np.floor(x / _LN2 + _HALF)
    return _horner(_EXP, x - power * _LN2) * np.int32((np.int32(power) + _BIAS) << _MANTISSA).view(f32)


@kernel
def _log(x: f32) -> f32:
    bits = f32(x).view(np.int32)
    power = np.int32((bits >> _MANTISSA) - _BIAS)
    mantissa = np.int32(bits - (power << _MANTISSA)).view(f32)
    ratio = (mantissa - _ONE) / (mantissa + _ONE)
    return f32(power) * _LN2 + ratio * _horner(_ATANH, ratio * ratio)
