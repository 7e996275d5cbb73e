"""Experiments on metaheuristics that a referee can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deadheat.core.errors import DeadheatError

if TYPE_CHECKING:
    from deadheat.commands.compare import compare
    from deadheat.results.results import Results, load

__all__ = ["DeadheatError", "Results", "compare", "load"]

# Every job imports this package, so pandas and scipy wait until they are asked for.
_MODULES = {"compare": "commands.compare", "load": "results.results", "Results": "results.results"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'deadheat' has no attribute {name!r}")
    return getattr(import_module(f"deadheat.{_MODULES[name]}"), name)
