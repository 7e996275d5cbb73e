"""Experiments on metaheuristics that a referee can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deadheat.core.errors import DeadheatError

if TYPE_CHECKING:
    from deadheat.commands.compare import compare
    from deadheat.commands.run import run
    from deadheat.results.results import Results, load
    from deadheat.workflow.bundle import SNAKEFILE

__all__ = ["SNAKEFILE", "DeadheatError", "Results", "compare", "load", "run"]

# Every job imports this package, so pandas and scipy wait until they are asked for.
_MODULES = {
    "SNAKEFILE": "workflow.bundle",
    "Results": "results.results",
    "compare": "commands.compare",
    "load": "results.results",
    "run": "commands.run",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # a type checker would accept any name

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'deadheat' has no attribute {name!r}")
        return getattr(import_module(f"deadheat.{_MODULES[name]}"), name)
