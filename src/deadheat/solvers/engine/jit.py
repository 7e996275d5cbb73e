"""The decorators that compile the functions of a search.

No such function counts references or allocates: arrays are made beforehand, in Python. That keeps
atomic instructions out of the loops, and lets an exception end a run without leaking memory.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import overload

Function = TypeVar("Function", bound=Callable[..., Any])

Array = Any
"""A numpy array. numba checks its type."""

_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def compiled(function: Function) -> Function:
    """For use from other compiled functions only."""
    return cast(Function, njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like `compiled`, for short steps: a call would copy all of a state's fields."""
    return cast(Function, njit(forceinline=True, **_OPTIONS)(function))


def merged(function: Function) -> Function:
    """Pasted into its one caller before it is typed, which spares numba a compilation."""
    return cast(Function, njit(inline="always", **_OPTIONS)(function))


def implements(operation: Callable[..., Any], owner: type) -> Callable[[Function], Function]:
    """Make a function the meaning of `operation` where its first argument is an `owner`."""

    def register(function: Function) -> Function:
        def choose(*arguments: Any) -> Function | None:
            return function if getattr(arguments[0], "instance_class", None) is owner else None

        overload(operation, jit_options=_OPTIONS | {"forceinline": True}, strict=False)(choose)
        return cast(Function, operation)

    return register
