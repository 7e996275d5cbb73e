"""Imports and compilations that a solver leaves until it runs.

They are off the run's clock. The process that forks the runs then does them too, without any
instance, so that later runs find them done. That holds only while no run changes what they took
in: the environment, and the globals that numba compiles into a function. The user's own modules
may take in anything, so each run imports them for itself.
"""

import builtins
import importlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from deadheat.core.used_files import is_own_code
from deadheat.running.python.run_context import RunContext


class Preparation(NamedTuple):
    """A module that a run imported or, with a `function`, one that numba compiled there."""

    module: str
    function: str = ""
    signature: bytes = b""


class WarmUp:
    """Notes a run's preparations, and repeats them in the process that it was forked from."""

    def __init__(self) -> None:
        self._preparations: list[Preparation] = []
        self._tried: set[Preparation] = set()
        self._compiled: list[Any] = []
        self._is_listening = self._is_importing = False
        self._globals: dict[tuple[int, str], dict[str, Any]] = {}
        self._taken_in: object = None

    def is_outdated(self) -> bool:
        """Whether this run has changed what a repeated preparation rests on."""
        return self._taken_in is not None and self._taken_in != self._surroundings()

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
                    self._preparations += map(
                        Preparation, filter(_is_installed, list(sys.modules)[before:])
                    )
                    after_import()
                    self._listen_to_numba(run)
                finally:
                    self._is_importing = False
            return module

        builtins.__import__ = import_off_the_clock
        self._listen_to_numba(run)

    def preparations(self) -> list[Preparation]:
        for dispatcher in self._compiled:
            with suppress(pickle.PicklingError, TypeError, AttributeError):
                name = dispatcher.py_func.__module__, dispatcher.py_func.__qualname__
                self._preparations += [
                    Preparation(*name, pickle.dumps(s)) for s in dispatcher.signatures
                ]
        return [
            each
            for each in self._preparations
            if each not in self._tried and "<" not in each.function
        ]

    def repeat(self, preparations: list[Preparation]) -> None:
        self._tried.update(preparations)
        for module, function, signature in preparations:
            with suppress(Exception):  # each run then does it for itself
                if function:
                    self._note_globals(dispatcher := getattr(sys.modules[module], function))
                    dispatcher.compile(pickle.loads(signature))
                else:
                    importlib.import_module(module)
        self._taken_in = self._surroundings()

    def _note_globals(self, dispatcher: Any) -> None:
        """Those that it names, also in other modules and through the functions that it calls."""
        names = set(_names_in(dispatcher.py_func.__code__))
        homes = [dispatcher.py_func.__globals__]
        for home in homes:
            for name in names & home.keys():
                is_new = (id(home), name) not in self._globals
                self._globals[id(home), name], value = home, home[name]
                if isinstance(value, ModuleType) and not _is_installed(value.__name__):
                    homes += [vars(value)] * all(vars(value) is not each for each in homes)
                elif is_new and "py_func" in getattr(value, "__dict__", ()):
                    self._note_globals(value)

    def _surroundings(self) -> object:
        values = [_as_compiled(home.get(name)) for (_, name), home in self._globals.items()]
        return values, dict(os.environ)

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


def _is_installed(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return not (file and is_own_code(file))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _as_compiled(value: object) -> object:
    """numba copies an array of up to a million bytes, and points to a larger one."""
    if isinstance(value, tuple):
        return [_as_compiled(each) for each in value]
    if isinstance(value, np.ndarray) and value.nbytes <= 10**6:
        return value.shape, value.tobytes()
    return repr(value) if isinstance(value, int | float | complex | str | np.generic) else id(value)
