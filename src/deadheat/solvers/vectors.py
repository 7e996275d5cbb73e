"""Vectors of eight integers for compiled code, as portable LLVM IR.

`+`, `-` and `*` wrap around, and `<` and `==` give masks. As a last operand,
an integer stands for eight copies of itself.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

LANES = 8


class Vector(types.Type):  # type: ignore[misc]
    """numba's type for a vector of eight integers."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.llvm = ir.VectorType(ir.IntType(bits), LANES)
        super().__init__(f"Vector({bits})")


@register_model(Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    """The representation of a `Vector` in LLVM."""

    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _widened(builder: Any, vector: Vector, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    resize = builder.trunc if value.type.width > vector.bits else builder.sext
    lane = builder.insert_element(
        vector.llvm(None), resize(value, vector.llvm.element), cgutils.int32_t(0)
    )
    return builder.shuffle_vector(lane, lane, ir.VectorType(cgutils.int32_t, LANES)(None))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, index = signature.args[:2]
    indices = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(cgutils.unpack_tuple(builder, values[1]), index, strict=True)
    ]
    fields = context.make_array(array)(context, builder, values[0])
    pointer = cgutils.get_item_pointer(context, builder, array, fields, indices)
    return builder.bitcast(pointer, Vector(array.dtype.bitwidth).llvm.as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The eight entries from the tuple `index` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=1)

    return Vector(array.dtype.bitwidth)(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _widened(builder, Vector(array.dtype.bitwidth), values[2])
        builder.store(vector, _address(context, builder, signature, values), align=1)

    return types.void(array, index, value), generate


@intrinsic
def ramp(_: Any, array: Any) -> Any:
    """0 to 7, in the type of an array's entries."""
    vector = Vector(array.dtype.bitwidth)
    return vector(array), lambda *_: vector.llvm(list(range(LANES)))


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], values[1], _widened(builder, chosen, values[2]))

    return chosen(mask, chosen, other), generate


@intrinsic
def smallest(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.smin.v{LANES}i{vector.bits}"
        kind = ir.FunctionType(vector.llvm.element, [vector.llvm])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return types.Integer.from_bitwidth(vector.bits)(vector), generate


def _define(function: Any, build: Callable[[Any, Any, Any], Any], mask: bool = False) -> None:
    @infer_global(function)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        """numba's rule for the type of this operation's result."""

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if isinstance(arguments[0], Vector):
                return (Vector(1) if mask else arguments[0])(*map(types.unliteral, arguments))
            return None

    @lower_builtin(function, Vector, Vector)
    @lower_builtin(function, Vector, types.Integer)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, values[0], _widened(builder, signature.args[0], values[1]))


def minimum(vector: Any, other: Any) -> Any:
    """Lane by lane."""


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.lt, lambda builder, a, b: builder.icmp_signed("<", a, b), mask=True)
_define(operator.eq, lambda builder, a, b: builder.icmp_signed("==", a, b), mask=True)
_define(minimum, lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
