"""Finding the object that reads and evaluates the instances of an experiment's `problem`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from deadheat.core.errors import DeadheatError
from deadheat.core.plugins import Plugin
from deadheat.core.used_files import observing

if TYPE_CHECKING:
    from deadheat.problems.problem import Problem

OPAQUE = "opaque"


def find_problem(problem: str | Plugin) -> "Problem | None":
    """None for `opaque`, whose instances deadheat cannot read."""
    if isinstance(problem, Plugin):
        return OwnProblem(problem)
    if problem == OPAQUE:
        return None
    from deadheat.problems.catalog import PROBLEMS  # opaque runs need no numpy

    return PROBLEMS[problem]


class OwnProblem:
    """A user's problem, whose exceptions on reading become messages."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        with observing(plugin), plugin.blamed(f"{plugin.name}() failed"):
            found = plugin.load()
            self._problem = found() if isinstance(found, type) else found
        for method in ("read", "evaluate"):
            if not callable(getattr(self._problem, method, None)):
                raise DeadheatError(
                    f"{plugin.place}: {plugin.name} has no {method}. "
                    "A problem needs read(path) and evaluate(instance, solution)."
                )
        self.first_label: int = getattr(self._problem, "first_label", 0)

    def read(self, path: Any) -> Any:
        """`path` is a listed instance's value, where it is no file or folder."""
        own = path if isinstance(path, Path) else None
        with observing(self._plugin, but=own), self._plugin.blamed(f"reading {path} failed"):
            return self._problem.read(path)

    def evaluate(self, instance: Any, solution: Any) -> float:
        with observing(self._plugin):
            return float(self._problem.evaluate(instance, solution))

    def random_cost(self, instance: Any) -> float | None:
        return self._optional("random_cost", instance)

    def worst_cost(self, instance: Any) -> float | None:
        return self._optional("worst_cost", instance)

    def size(self, instance: Any) -> float | None:
        return self._optional("size", instance)

    def _optional(self, method: str, instance: Any) -> float | None:
        if not hasattr(self._problem, method):
            return None
        with observing(self._plugin), self._plugin.blamed(f"{method} failed"):
            cost = getattr(self._problem, method)(instance)
            return None if cost is None else float(cost)
