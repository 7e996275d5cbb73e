"""A hint to the processor that an entry of an array will soon be read."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_FOR_READING, _EVERY_CACHE, _AS_DATA = 0, 3, 1


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        manner = map(cgutils.int32_t, (_FOR_READING, _EVERY_CACHE, _AS_DATA))
        builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), *manner])

    return types.void(array, index), generate
