"""SIMD vectors: sixteen `float32` values as one numba value.

numba vectorises a loop over 100 values poorly: most of the time goes into the remainder and into
checks for overlap. These operations state the vectors outright, and LLVM fits them to the
processor. They take C-contiguous two-dimensional arrays and check no bounds.
"""

from collections.abc import Callable, Sequence

import numpy as np
from llvmlite import ir
from llvmlite.ir import IRBuilder, Value
from numba import njit, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.cgutils import Structure
from numba.core.typing import Signature
from numba.extending import intrinsic, models, register_model

from clusterlab.text.arrays import Array

WIDTH = 16

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)
_FAST = ("fast",)

Operation = Callable[..., Value]

compiled = njit(
    cache=True, nogil=True, fastmath=True, error_model="numpy", forceinline=True, _nrt=False
)
"""For a kernel that makes no array: reference counting would cost as much as its arithmetic."""


def padded(rows: int, dim: int) -> Array:
    """Return `float32` zeros, (rows, dim rounded up to 16), with each row on a cache line."""
    width = -(-dim // WIDTH) * WIDTH
    memory = np.zeros(rows * width + WIDTH, np.float32)
    skip = -memory.ctypes.data % 64 // 4
    return memory[skip : skip + rows * width].reshape(rows, width)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="float32x16")


_VECTOR_TYPE = _VectorType()
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: types.Type) -> Callable[[Operation], Operation]:
    """Decorate a function that emits LLVM instructions, to make a numba intrinsic of type `result`."""

    def decorate(build: Operation) -> Operation:
        def generate(
            context: BaseContext, builder: IRBuilder, signature: Signature, values: Sequence[Value]
        ) -> Value:
            pairs = zip(signature.args, values, strict=True)
            made = build(builder, *(_unpacked(context, builder, *pair) for pair in pairs))
            return context.get_dummy_value() if made is None else made

        def typed(_: object, *arguments: types.Type) -> tuple[Signature, Operation]:
            return result(types.StarArgTuple.from_types(arguments)), spread

        def spread(
            context: BaseContext, builder: IRBuilder, signature: Signature, values: Sequence[Value]
        ) -> Value:
            flat = result(*signature.args[0])
            return generate(context, builder, flat, cgutils.unpack_tuple(builder, values[0]))

        typed.__name__ = build.__name__
        operation: Operation = intrinsic(typed)
        return operation

    return decorate


def _unpacked(context: BaseContext, builder: IRBuilder, kind: types.Type, value: Value) -> Value:
    """Convert a numba argument to what LLVM code needs: an array, a vector, an index or a float."""
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value)
    if kind == _VECTOR_TYPE:
        return value
    wanted = types.intp if isinstance(kind, types.Integer) else types.float32
    return context.cast(builder, value, kind, wanted)


def _address(builder: IRBuilder, array: Structure, row: Value, column: Value) -> Value:
    """Emit a pointer to the 16 values that start at `array[row, column]`."""
    index = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    return builder.bitcast(builder.gep(array.data, [index]), _VECTOR.as_pointer())


def _shuffled(builder: IRBuilder, vector: Value, order: list[int]) -> Value:
    """Emit a vector whose item i is `vector[order[i]]`."""
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, WIDTH), order))


@_operation(_VECTOR_TYPE)
def load(builder: IRBuilder, array: Structure, row: Value, column: Value) -> Value:
    """`array[row, column : column + 16]`"""
    return builder.load(_address(builder, array, row, column), align=4, typ=_VECTOR)


@_operation(types.void)
def store(builder: IRBuilder, array: Structure, row: Value, column: Value, vector: Value) -> None:
    """`array[row, column : column + 16] = vector`"""
    builder.store(vector, _address(builder, array, row, column), align=4)


@_operation(types.void)
def prefetch(builder: IRBuilder, array: Structure, row: Value, column: Value) -> None:
    """Ask the processor to cache `array[row, column : column + 16]`, without waiting for it."""
    pointer = builder.bitcast(_address(builder, array, row, column), cgutils.voidptr_t)
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [pointer, _INT(0), _INT(3), _INT(1)])


@_operation(_VECTOR_TYPE)
def filled(builder: IRBuilder, value: Value) -> Value:
    """Return a vector of 16 copies of a floating-point value."""
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, _INT(0))
    return _shuffled(builder, first, [0] * WIDTH)


@_operation(_VECTOR_TYPE)
def add_product(builder: IRBuilder, vector: Value, left: Value, right: Value) -> Value:
    """`vector + left * right`"""
    return builder.fadd(vector, builder.fmul(left, right, flags=_FAST), flags=_FAST)


@_operation(_VECTOR_TYPE)
def product(builder: IRBuilder, left: Value, right: Value) -> Value:
    """`left * right`"""
    return builder.fmul(left, right, flags=_FAST)


@_operation(_VECTOR_TYPE)
def divide_by_sqrt(builder: IRBuilder, vector: Value, squares: Value) -> Value:
    """`vector / sqrt(squares)`"""
    signature = ir.FunctionType(_VECTOR, [_VECTOR])
    root = cgutils.get_or_insert_function(builder.module, signature, f"llvm.sqrt.v{WIDTH}f32")
    return builder.fdiv(vector, builder.call(root, [squares], fastmath=_FAST), flags=_FAST)


@_operation(_VECTOR_TYPE)
def clipped(builder: IRBuilder, vector: Value, low: Value, high: Value) -> Value:
    """`min(high, max(low, vector))`"""
    vector = builder.select(builder.fcmp_ordered(">", vector, low), vector, low)
    return builder.select(builder.fcmp_ordered("<", vector, high), vector, high)


@_operation(types.float32)
def total(builder: IRBuilder, vector: Value) -> Value:
    """Return the sum of a vector's 16 values."""
    for half in (8, 4, 2, 1):
        vector = builder.fadd(vector, _shuffled(builder, vector, [i ^ half for i in range(WIDTH)]))
    return builder.extract_element(vector, _INT(0))
