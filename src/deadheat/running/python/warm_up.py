"""Imports and compilations that a solver leaves until it runs.

They are off the run's clock. The process that forks the runs then does them too, without any
instance, so that later runs find them done.
"""

import builtins
import importlib
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from deadheat.running.python.run_context import RunContext


class Lesson(NamedTuple):
    """A module that a run imported or, with a `function`, one that numba compiled there."""

    module: str
    function: str = ""
    signature: bytes = b""


class WarmUp:
    """Notes a run's lessons, and learns them in the process that it was forked from."""

    def __init__(self) -> None:
        self._lessons: list[Lesson] = []
        self._tried: set[Lesson] = set()
        self._compiled: list[Any] = []
        self._is_listening = self._is_importing = False

    def keep_off_the_clock(self, run: RunContext, after_import: Callable[[], None]) -> None:
        usual = builtins.__import__

        def import_off_the_clock(name: str, *arguments: Any, **options: Any) -> Any:
            wanted = arguments[2] if len(arguments) > 2 else options.get("fromlist")
            known = getattr(sys.modules.get(name), "__dict__", None)
            if self._is_importing or (known and all(each in known for each in wanted or ())):
                return usual(name, *arguments, **options)
            with run.off_the_clock():
                self._is_importing, before = True, len(sys.modules)
                try:
                    module = usual(name, *arguments, **options)
                    self._lessons += map(Lesson, list(sys.modules)[before:])
                    after_import()
                    self._listen_to_numba(run)
                finally:
                    self._is_importing = False
            return module

        builtins.__import__ = import_off_the_clock
        self._listen_to_numba(run)

    def lessons(self) -> list[Lesson]:
        for dispatcher in self._compiled:
            with suppress(pickle.PicklingError, TypeError, AttributeError):
                name = dispatcher.py_func.__module__, dispatcher.py_func.__qualname__
                self._lessons += [Lesson(*name, pickle.dumps(s)) for s in dispatcher.signatures]
        return [
            each for each in self._lessons if each not in self._tried and "<" not in each.function
        ]

    def learn(self, lessons: list[Lesson]) -> None:
        self._tried.update(lessons)
        for module, function, signature in lessons:
            with suppress(Exception):  # each run then does it for itself
                found = importlib.import_module(module)
                if function:
                    getattr(found, function).compile(pickle.loads(signature))

    def _listen_to_numba(self, run: RunContext) -> None:
        if self._is_listening or "numba.core.event" not in sys.modules:
            return
        self._is_listening = True
        events, pauses, compiled = sys.modules["numba.core.event"], [], self._compiled

        class Listener(events.Listener):  # type: ignore[name-defined, misc]
            """Stops the run's clock for as long as numba compiles."""

            def on_start(self, event: Any) -> None:
                pauses.append(ExitStack())
                pauses[-1].enter_context(run.off_the_clock())
                if event.kind == "numba:compile":
                    compiled.append(event.data["dispatcher"])

            def on_end(self, event: Any) -> None:
                pauses.pop().close()

        for kind in ("numba:compiler_lock", "numba:compile"):  # the lock covers its disk cache
            events.register(kind, Listener())
