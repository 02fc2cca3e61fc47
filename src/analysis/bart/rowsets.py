"""Sets of rows, one bit a row, and the vector loops over them in which the sampler spends its time.

A set is a contiguous `uint32[n_words]`. The values that go with it are a contiguous `float32[32 * n_words]`.
LLVM does not vectorise loops over bits by itself, so `total` and `shift` are written in its portable vector types.
That also fixes the order of each sum.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from analysis.bart.jit import intrinsic, kernel

WORD = 32
_CACHE_LINE = 64  # bytes
_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), WORD)
_INTS = ir.VectorType(_INT, WORD)


def all_rows(n_rows: int) -> np.ndarray:
    """The set of the first `n_rows` rows."""
    return np.packbits(np.arange(n_rows + -n_rows % WORD) < n_rows, bitorder="little").view("<u4")


def row_values(n_words: int) -> np.ndarray:
    """A zero for each row, starting on a cache line: a vector that straddles two takes twice as long to load."""
    spare = np.zeros((n_words + 1) * WORD, np.float32)
    return spare[-spare.ctypes.data % _CACHE_LINE // spare.itemsize :][: n_words * WORD]


@kernel
def split(rows: np.ndarray, chosen: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """Put the rows that are `chosen` in `right`, and the others in `left`."""
    for word in range(rows.size):
        right[word] = rows[word] & chosen[word]
    for word in range(rows.size):
        left[word] = rows[word] & ~chosen[word]


@intrinsic
def overlap(_: Any, first: Any, second: Any) -> Any:
    """Count the rows that are in both sets."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one, other = _arrays(context, builder, signature, arguments)
        count = cgutils.alloca_once_value(builder, _INT(0))
        with cgutils.for_range(builder, one.nitems) as loop:
            both = builder.and_(*(builder.load(builder.gep(rows.data, [loop.index])) for rows in (one, other)))
            builder.store(builder.add(builder.load(count), builder.ctpop(both)), count)
        return builder.load(count)

    return types.int32(first, second), generate


@intrinsic
def total(_: Any, rows: Any, values: Any) -> Any:
    """Sum the values of the rows in a set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, floats = _arrays(context, builder, signature, arguments)
        sums = cgutils.alloca_once_value(builder, _FLOATS(None))
        with cgutils.for_range(builder, words.nitems) as loop:
            members, block = _block(builder, words, floats, loop.index)
            chosen = builder.select(members, builder.load(block, align=4), _FLOATS(None))
            builder.store(builder.fadd(builder.load(sums), chosen), sums)
        lanes = builder.load(sums)
        for half in (16, 8, 4, 2, 1):
            lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, lanes, _INTS([i ^ half for i in range(WORD)])))
        return builder.fpext(builder.extract_element(lanes, _INT(0)), ir.DoubleType())

    return types.float64(rows, values), generate


@intrinsic
def shift(_: Any, rows: Any, values: Any, inside: Any, outside: Any) -> Any:
    """Add `inside` to the values of the rows in a set, and `outside` to the rest."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words, floats = _arrays(context, builder, signature, arguments)
        amounts = [_repeat(builder, amount) for amount in arguments[2:]]
        with cgutils.for_range(builder, words.nitems) as loop:
            members, block = _block(builder, words, floats, loop.index)
            builder.store(builder.fadd(builder.load(block, align=4), builder.select(members, *amounts)), block, align=4)
        return context.get_dummy_value()

    return types.none(rows, values, types.float32, types.float32), generate


def _arrays(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The first two arguments, as arrays."""
    return [context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1)]


def _block(builder: Any, words: Any, floats: Any, index: Any) -> tuple[Any, Any]:
    """One word's bits as a vector of booleans, and a pointer to the values of its rows."""
    word = _repeat(builder, builder.load(builder.gep(words.data, [index])))
    members = builder.icmp_unsigned("!=", builder.and_(word, _INTS([1 << bit for bit in range(WORD)])), _INTS(None))
    start = builder.gep(floats.data, [builder.mul(index, index.type(WORD))])
    return members, builder.bitcast(start, _FLOATS.as_pointer())


def _repeat(builder: Any, scalar: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(scalar.type, WORD)(None), scalar, _INT(0))
    return builder.shuffle_vector(vector, vector, _INTS(None))
