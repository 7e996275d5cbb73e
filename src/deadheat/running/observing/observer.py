"""A worker's observer, which looks at each file that a user's solver opens before it may."""

import ctypes
import errno
import os
import signal
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from queue import SimpleQueue
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.running.observing import calls, seccomp
from deadheat.running.observing.accesses import Accesses, Hidden, OwnPart
from deadheat.running.observing.reservations import Reservations, Taken
from deadheat.running.spawning import Spawner

UNOBSERVED_VARIABLE = "DEADHEAT_UNOBSERVED"
"""Set, it has solvers run as on a system where they cannot be observed."""


def can_observe() -> bool:
    return seccomp.is_supported() and not os.environ.get(UNOBSERVED_VARIABLE)


class Observer:
    """Starts solvers from a thread whose children's calls are held, and answers them in another."""

    def __init__(self) -> None:
        self.is_wanted = True
        """Off for a solver that needs privileges, which an observed process cannot gain."""
        self.is_blind = False
        """The system lets us hold calls, but not read them."""
        self.interruption: Taken | DeadheatError | None = None
        self._accesses: Accesses | None = None
        self._mutex = threading.Lock()
        self._orders: SimpleQueue[tuple[Spawner, Sequence[str], int]] = SimpleQueue()
        self._answers: SimpleQueue[Any] = SimpleQueue()

    @property
    def is_active(self) -> bool:
        return self.is_wanted and not self.is_blind and self._is_listening

    def begin(self, accesses: Accesses, reservations: Reservations) -> None:
        self._accesses, self._reservations, self.interruption = accesses, reservations, None

    def end(self) -> None:
        with self._mutex:
            self._accesses = None

    def overlook(self, folder: str) -> None:
        if self._accesses:
            self._accesses.overlooked += {folder, os.path.realpath(folder)}

    def forget_inputs(self) -> None:
        """What an interpreter reads to start is not the solver's."""
        if self._accesses:
            self._accesses.inputs.clear()

    def keep_written(self) -> None:
        """What a solver has written while it was imported is there for all its runs."""
        with self._mutex:
            if self._accesses:
                self._accesses.keep_written()

    def reserve(self, name: str) -> None:
        """Raises `Taken` if another run has reserved that name."""
        self._reservations.take(name)

    def spawn(self, spawner: Spawner, words: Sequence[str], threads: int) -> int:
        if not self.is_active:
            return spawner(words, threads)
        self._orders.put((spawner, words, threads))
        if isinstance(answer := self._answers.get(), Exception):
            raise answer
        return int(answer)

    @cached_property
    def _is_listening(self) -> bool:
        if not can_observe():
            return False
        # A thread loads this to end. At exit, nobody would be left to answer that call.
        with suppress(OSError):
            ctypes.CDLL("libgcc_s.so.1")
        threading.Thread(target=self._spawn_on_order, daemon=True).start()
        if (listener := self._answers.get()) is not None:
            threading.Thread(target=self._answer_calls, args=(listener,), daemon=True).start()
        return listener is not None

    def _spawn_on_order(self) -> None:
        self._answers.put(seccomp.listen())
        while True:
            spawner, *arguments = self._orders.get()
            try:
                self._answers.put(spawner(*arguments))  # type: ignore[arg-type]
            except (OSError, ValueError) as error:
                self._answers.put(error)

    def _answer_calls(self, listener: int) -> None:
        while True:
            call = seccomp.receive(listener)
            with self._mutex:
                try:
                    seccomp.release(listener, call, self._look_at(call) if self._accesses else 0)
                except OwnPart as part:
                    try:
                        seccomp.answer_with(listener, call, part.content)
                    except OSError:
                        self.interruption = part.otherwise
                        seccomp.release(listener, call, self._look_at(call))

    def _look_at(self, call: seccomp.Call) -> int:
        """Gives the error that the call is to fail with, or 0. An interrupted run loses each of its
        processes at that one's next call."""
        assert self._accesses
        try:
            if not self.interruption:
                calls.note(call, self._accesses)
        except Hidden:
            return errno.ENOENT
        except (Taken, DeadheatError) as interruption:
            self.interruption = interruption
        except seccomp.Unreadable:
            self.is_blind = True
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENOLCK):
                self.interruption = DeadheatError(f"its files cannot be locked: {error.strerror}.")
        except (ValueError, OverflowError):  # the call will fail by itself
            pass
        if not self.interruption:
            return 0
        with suppress(ProcessLookupError):
            os.kill(call.pid, signal.SIGKILL)
        return errno.EINTR
