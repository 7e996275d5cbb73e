"""Checks of a tuner and of what it proposes, since it may be a user's own."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.runs import Configuration
from deadheat.tuning.sampling import Key, key_of
from deadheat.tuning.task import MAX_SEED, CappedTrial, Task, Trial


def check_interface(tuner: object) -> None:
    for method in ("ask", "tell", "best"):
        if not callable(getattr(tuner, method, None)):
            raise DeadheatError(
                f"the tuner, a {type(tuner).__name__}, has no method {method}. "
                "Give it ask(runs_left), tell(results) and best()."
            )
    lookahead = getattr(tuner, "lookahead", 0)
    if not isinstance(lookahead, int) or lookahead < 0:
        raise DeadheatError(f"the tuner's lookahead is {lookahead!r}. Use 0, 1, 2 and so on.")


class Proposals:
    """A tuner's proposals, checked. Equal configurations become one object, with one `id`."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.checked: dict[Key, Configuration] = {}

    def round(self, proposed: Any) -> list[tuple[Trial, float]]:
        """Each trial with its cap, which is infinite unless it may and would stop the run."""
        if isinstance(proposed, Trial) or not hasattr(proposed, "__iter__"):
            raise DeadheatError(
                f"the tuner's ask() returned {proposed!r}. Return a list of Trial, empty to stop."
            )
        return [self._with_cap(trial) for trial in proposed]

    def configuration(self, proposed: Any) -> Configuration:
        try:
            return self.checked[key_of(proposed)]
        except (KeyError, TypeError, AttributeError):
            with located("the tuner proposed a configuration that is not allowed"):
                complete = self._complete(proposed)
        complete = self.checked.setdefault(key_of(complete), complete)
        return self.checked.setdefault(key_of(proposed), complete)

    def _complete(self, proposed: Any) -> Configuration:
        if not isinstance(proposed, Mapping):
            raise DeadheatError(
                f"it is {proposed!r}. Give a dict of values; Space.decode gives None at a "
                "forbidden point, which must be skipped."
            )
        for name, value in proposed.items():
            if not isinstance(value, str | Real | np.bool_):
                raise DeadheatError(f"{name} is {value!r}. Give one number, text or truth value.")
        return self.task.space.complete({str(name): value for name, value in proposed.items()})

    def _with_cap(self, proposed: Any) -> tuple[Trial, float]:
        if not isinstance(proposed, CappedTrial):
            return self._trial(proposed), math.inf
        task, trial, cap = self.task, self._trial(proposed[:3]), proposed.cap
        if not isinstance(cap, Real) or not cap > 0:
            raise DeadheatError(f"the tuner proposed the cap {cap!r}. Use a number above 0.")
        applies = task.objective == "time" and task.capping and cap < task.cutoffs[trial.instance]
        return trial, float(cap) if applies else math.inf

    def _trial(self, proposed: Any) -> Trial:
        if not isinstance(proposed, tuple) or len(proposed) != 3:
            raise DeadheatError(
                f"the tuner proposed {proposed!r}. Propose Trial(configuration, instance, seed)."
            )
        configuration, instance, seed = proposed
        return Trial(
            self.configuration(configuration),
            _whole_number("instance", instance, 0, len(self.task.instances) - 1),
            _whole_number("seed", seed, 1, MAX_SEED),
        )


def _whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, int | Integral) and low <= int(value) <= high:
        return int(value)
    raise DeadheatError(
        f"the tuner proposed the {name} {value!r}. Use a whole number from {low} to {high}."
    )
