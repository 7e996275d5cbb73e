"""What a tuner is given, and what it must be able to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from deadheat.core.measures import ErrorKind, ReferenceCosts, Statistic
from deadheat.core.runs import Configuration, Status
from deadheat.core.space import Space

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Task:
    """One tuning problem: a space, training instances and an allowance, which counts runs.

    Instances are known by their index only.
    Costs are always minimised: `maximize` says that they are the user's values, negated. With no
    `error`, it is the best kind that is defined, given the costs seen.
    """

    space: Space
    start: tuple[Configuration, ...]
    instances: tuple[ReferenceCosts, ...]
    allowance: int
    seed: int
    error: ErrorKind | None
    statistic: Statistic
    maximize: bool = False


class Trial(NamedTuple):
    """A run that a tuner asks for. Seeds go from 1 to `MAX_SEED`."""

    configuration: Configuration
    instance: int
    seed: int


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


class Tuner(Protocol):
    """A search for a good configuration, made from a `Task`, which holds its only randomness.

    A tuner with an attribute `lookahead = n` is asked for its next round while up to n earlier
    ones are still running, which keeps workers busy. One without `wants_observations = True` is
    told a cost in place of each observation.
    """

    def ask(self, runs_left: int) -> Sequence[Trial]:
        """The next round. An empty one waits for a round in flight, or else ends the tuning."""

    def tell(self, results: ObservedTrials) -> None:
        """The oldest round in flight, in order, less any trials that the allowance cut off."""

    def best(self) -> Configuration:
        """The configuration to use if the tuning ended now."""
