"""What the rest of deadheat tells `running`: the rules, the solvers, and each run to make."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Budget, Configuration, Objective, SolverKind
from deadheat.running.output import Output
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment

MAX_REQUEST_BYTES = 65536


@dataclass(frozen=True)
class Rules:
    """What all runs of an experiment have in common. `problem` is a name or the user's own."""

    problem: str | Plugin
    maximize: bool = False
    objective: Objective = "cost"

    @property
    def sign(self) -> int:
        return -1 if self.maximize else 1


class Request(NamedTuple):
    """A run to make. `solver` is a position among the pool's solvers, and `instance` a path.

    An irace instance may come with `arguments` of its own, and need not be a file.
    """

    solver: int
    configuration: Configuration
    instance: str
    seed: int
    budget: Budget
    arguments: tuple[str, ...] = ()
    value: Any = None
    """The instance itself, if it was listed in the experiment file."""

    @property
    def instance_key(self) -> str:
        return self.instance if self.value is None else repr(self.value)


MakeRun = Callable[[Request, Output], Result]


class Solver(Protocol):
    """A kind of solver. Each is a frozen dataclass in `running/kinds/`."""

    @property
    def kind(self) -> SolverKind:
        """Its name in `protocol.json`."""

    @property
    def directory(self) -> Path | None:
        """Where it runs. None for a solver that is not the user's, and so needs no watching."""

    @property
    def restart(self) -> bool:
        """Whether it is started again when it ends early."""

    @property
    def parallel(self) -> bool | None:
        """Whether its runs may go side by side. With None, what they do decides."""

    @property
    def obeys_budget(self) -> bool:
        """Whether a smaller budget makes a run shorter, as capping needs."""

    def given(self, configuration: Configuration) -> object:
        """The configuration as the solver gets it, which goes into a run's id."""

    def line_to_paste(self, request: Request, written_as: str) -> str:
        """What a user would type to make this run."""

    def remarks(self) -> list[str]:
        """What `deadheat check` should say of it."""

    def prepare(self, equipment: "Equipment") -> MakeRun:
        """Called once in each worker that is given one of its runs."""
