"""What a tuner is given, and what it must be able to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from deadheat.core.measures import ErrorKind, ReferenceCosts, Statistic
from deadheat.core.runs import Configuration, Objective, Status
from deadheat.core.space import Space

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Task:
    """One tuning problem: a space, training instances known by their index, and an allowance.

    `allowance` counts runs. Where `effort_allowance` is given, that is the limit, and `allowance`
    only a first estimate. `cutoffs` has each instance's budget, in the unit of efforts.

    Costs are always minimised: `maximize` says that they are the user's values, negated. With no
    `error`, it is the best kind that is defined, given the costs seen. Under the objective `time`
    a cost is the effort to solve, or `penalty` times the cutoff, and is its own error. Under
    `integral` it is the run's best cost, averaged over its budget.
    """

    space: Space
    start: tuple[Configuration, ...]
    instances: tuple[ReferenceCosts, ...]
    allowance: int
    seed: int
    error: ErrorKind | None
    statistic: Statistic
    maximize: bool = False
    objective: Objective = "cost"
    effort_allowance: float | None = None
    cutoffs: tuple[float, ...] = ()
    penalty: float = 10
    capping: bool = True
    deterministic: bool = False

    def __post_init__(self) -> None:
        needs_cutoffs = self.objective == "time" or self.effort_allowance is not None
        if needs_cutoffs and len(self.cutoffs) != len(self.instances):
            raise ValueError("a task on time or effort needs a cutoff for each instance")


class Trial(NamedTuple):
    """A run that a tuner asks for. Seeds go from 1 to `MAX_SEED`."""

    configuration: Configuration
    instance: int
    seed: int


class CappedTrial(NamedTuple):
    """A trial that may be stopped once it has spent `cap`, in the budget's unit."""

    configuration: Configuration
    instance: int
    seed: int
    cap: float


AnyTrial = Trial | CappedTrial


class Observation(NamedTuple):
    """What came of a trial. `cost` is minimised, and infinite where the run had no solution.

    `effort` is what the run spent: in the allowance's unit if that is one of effort, and else in
    the budget's. A `capped` run was stopped unsolved at a cap, so its cost is a lower bound.
    """

    cost: float
    effort: float
    status: Status
    capped: bool = False


ObservedTrials = list[tuple[Trial, Observation]]


class Progress(NamedTuple):
    """The share of the allowance that is spoken for, and the runs that the whole would pay for.

    Under an allowance of effort both are estimates, from what recent runs cost.
    """

    share: float
    runs: float


class Tuner(Protocol):
    """A search for a good configuration, made from a `Task`, which holds its only randomness.

    A tuner with an attribute `lookahead = n` is asked for its next round while up to n earlier
    ones are still running, which keeps workers busy. One without `wants_observations = True` is
    told a cost in place of each observation.
    """

    def ask(self, runs_left: int) -> Sequence[AnyTrial]:
        """The next round. An empty one waits for a round in flight, or else ends the tuning."""

    def tell(self, results: ObservedTrials) -> None:
        """The oldest round in flight, in order, less any trials that the allowance cut off."""

    def best(self) -> Configuration:
        """The configuration to use if the tuning ended now."""


def note_progress(tuner: Tuner, progress: Progress) -> None:
    """Tells a tuner its progress, if it takes observations and has a method of this name."""
    if getattr(tuner, "wants_observations", False) and hasattr(tuner, "note_progress"):
        tuner.note_progress(progress)
