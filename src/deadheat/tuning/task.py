"""What a tuner is given, and what it must be able to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from deadheat.core.measures import ErrorKind, ReferenceCosts, Statistic
from deadheat.core.runs import Configuration
from deadheat.core.space import Space

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Task:
    """Training instances are known by their index only. `allowance` counts runs.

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


Results = list[tuple[Trial, float]]
"""Trials with their costs, which are minimised, and infinite where a run had no solution."""


class Tuner(Protocol):
    """Made from a `Task`, which holds its only source of randomness.

    A tuner with an attribute `lookahead = n` is asked for its next round while up to n earlier
    ones are still running, which keeps workers busy.
    """

    def ask(self, runs_left: int) -> Sequence[Trial]:
        """The next round. An empty one waits for a round in flight, or else ends the tuning."""

    def tell(self, results: Results) -> None:
        """The oldest round in flight, in order, less any trials that the allowance cut off."""

    def best(self) -> Configuration:
        """The configuration to use if the tuning ended now."""
