"""Hints to the compiler and the processor. They change no result."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_FOR_READING, _EVERY_CACHE, _AS_DATA = 0, 3, 1


@intrinsic
def short_loop(_: Any) -> Any:
    """Keeps its loop from being unrolled, which adds branches that cannot be predicted."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """The entry will soon be read. The index need not be valid."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        manner = map(cgutils.int32_t, (_FOR_READING, _EVERY_CACHE, _AS_DATA))
        builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), *manner])

    return types.void(array, index), generate
