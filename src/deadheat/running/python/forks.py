"""A Python solver's runs, each in a fork of the process that imported it.

No run then meets what another left in a global or a cache. Threads do not survive a fork, so a
solver whose import starts any has a new process for each run instead. So has one that maps shared
memory, or loads native code of its own, whose generators cannot be seeded from here.
"""

import gc
import io
import math
import mmap
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from numpy.random import default_rng

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Status
from deadheat.core.used_files import is_own_code, observing, take_files_of
from deadheat.running import fairness, processes
from deadheat.running.contract import Request
from deadheat.running.instances import Packed
from deadheat.running.limits import RESTART_SHARE
from deadheat.running.python.generators import GENERATORS, Generators
from deadheat.running.python.run_context import NO_WORK, RunContext, Stopped, process_clock
from deadheat.running.python.solver_process import OutdatedWarmUp, SolverProcess
from deadheat.running.python.sought_modules import SoughtModules
from deadheat.running.python.warm_up import Preparation, WarmUp
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.kinds.python import PythonSolver

_MESSAGE_BYTES = 2**24


class ForkedRuns:
    """Imports the solver, and makes its runs."""

    def __init__(self, solver: "PythonSolver", process: SolverProcess) -> None:
        self._solver, self._process = solver, process
        self._from_fork = mmap.mmap(-1, _MESSAGE_BYTES)
        os.chdir(solver.directory)
        self._mapped_before = _unforkable_memory()
        folder = solver.directory if solver.function.is_object else solver.function.path.parent
        sys.meta_path.insert(0, SoughtModules(folder))
        with self._noting_files():
            self._solve = solver.function.load()
        self._warm_up = WarmUp()
        self._problem = process.rules.problem
        self._prepare_forks()

    def on(self, instance: Packed) -> Callable[[Request], Result]:
        """The instance's classes may be the problem's, which is then imported after the solver."""
        problem = self._problem
        if isinstance(problem, Plugin) and _names_class_of(instance, problem):
            own_path = sys.path.copy()
            problem.load()
            sys.path[:] = dict.fromkeys(own_path + sys.path)
            self._problem = ""
        elif isinstance(problem, Plugin) and str(problem.path.parent) not in sys.path:
            sys.path.append(str(problem.path.parent))
        modules = len(sys.modules)
        instance.unpack()
        if self._problem != problem or len(sys.modules) > modules:
            self._prepare_forks()
        return partial(self._run, instance)

    def _prepare_forks(self) -> None:
        """Find what each run must renew or flush, and spare the forks' collectors the rest."""
        gc.unfreeze()
        objects = _objects_of(*GENERATORS, io.TextIOWrapper, io.BufferedWriter, io.FileIO)
        self._generators = Generators(objects)
        self._files = [
            each for each in objects if type(each) in (io.TextIOWrapper, io.BufferedWriter)
        ]
        self._flush()
        self._read_so_far = [
            (each.fileno(), each.tell())
            for each in objects
            if type(each) is io.FileIO and not each.closed and each.mode == "rb" and each.seekable()
        ]
        has_helpers = processes.has_threads() or processes.has_children()
        self._can_fork = not (has_helpers or _unforkable_memory() - self._mapped_before)
        gc.freeze()

    def _run(self, instance: Packed, request: Request) -> Result:
        self._generators.seed(request.seed)  # before the fork, where each page touched is copied
        self._rng = default_rng(request.seed)
        if not self._can_fork:
            self._process.is_spent = True
            return self._make(instance, request, offset=0.0)
        for descriptor, position in self._read_so_far:  # which all forks share
            os.lseek(descriptor, position, os.SEEK_SET)
        self._from_fork[0] = 0
        offset = process_clock()
        exit_code = processes.in_fork(partial(self._run_in_fork, instance, request, offset))
        self._process.shared_trace.started = 0.0
        if processes.has_children():
            processes.end_children()
        if not self._from_fork[0]:
            crashed = Result(cpu_seconds=max(process_clock() - offset, 0))
            crashed.crash(exit_code)
            return crashed
        message: tuple[Result, list[Preparation], bool] = pickle.loads(
            memoryview(self._from_fork)[1:]
        )
        result, preparations, is_outdated = message
        if is_outdated:
            raise OutdatedWarmUp
        if preparations and self._process.may_warm_up:
            self._warm_up.repeat(preparations)
            self._prepare_forks()
        return result

    def _run_in_fork(self, instance: Packed, request: Request, offset: float) -> NoReturn:
        try:
            processes.adopt_orphans()
            pid = os.getpid()
            if request.budget.memory_mb:
                self._process.shared_trace.forked_megabytes = processes.usage([pid])[1]
            result = self._make(instance, request, offset)
            message = pickle.dumps(
                (result, self._warm_up.preparations(), self._warm_up.is_outdated())
            )
            if os.getpid() == pid:  # not a child of the solver's that returned here too
                self._from_fork[1 : 1 + len(message)] = message
                self._from_fork[0] = 1
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _make(self, instance: Packed, request: Request, offset: float) -> Result:
        result, first = Result(), instance.unpack()
        self._generators.seed_after_fork(request.seed)
        rng, queued = self._rng, 0.0 if self._can_fork else processes.own_queued_seconds()
        run = RunContext(self._process.rules, request.budget, self._process.shared_trace, offset)
        self._warm_up.keep_off_the_clock(
            run, partial(self._generators.seed_after_fork, request.seed)
        )

        def measure() -> None:
            result.cpu_seconds, result.elapsed_seconds = run.cpu_seconds, run.elapsed_seconds
            if result.elapsed_seconds > result.cpu_seconds + 0.005:
                result.queued_seconds = processes.own_queued_seconds() - queued

        try:
            with self._noting_files(Path(request.instance)):
                self._solve(first, self._solver.given(request.configuration), rng, run)
                measure()
                fairness.note_first_start(request.budget, run.budget, result)
                self._restart(instance, request, run, result)
        except Stopped:
            pass
        except BaseException as error:
            result.fail(Status.CRASHED, f"it raised {type(error).__name__}: {error}"[:500])
            assert error.__traceback__
            traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        measure()
        self._flush()
        result.work = run.work or math.nan
        result.solved_at, result.answer = run.solved_at, run.answer
        if run.fault:
            result.fail(Status.INVALID, run.fault)
        if not self._process.is_observed:
            result.used = take_files_of(self._solver.function)
        return result

    def _restart(self, instance: Packed, request: Request, run: RunContext, result: Result) -> None:
        budget, work_before = request.budget, 0.0
        while self._solver.restart or (budget.effort == "work" and not run.work):
            if budget.effort == "work" and run.work == work_before:
                run.fault = "" if run.work else NO_WORK
                return
            if getattr(run, budget.effort) > (1 - RESTART_SHARE) * budget.amount:
                return
            result.restarts, work_before = result.restarts + 1, run.work
            rng = default_rng([request.seed, result.restarts])
            self._solve(instance.unpack(), self._solver.given(request.configuration), rng, run)

    def _noting_files(self, but: Path | None = None) -> AbstractContextManager[None]:
        return nullcontext() if self._process.is_observed else observing(self._solver.function, but)

    def _flush(self) -> None:
        for file in self._files:
            with suppress(OSError, ValueError):
                file.flush()


def _objects_of(*kinds: type) -> list[Any]:
    """All in this process. Their types are far fewer, and so are looked at first."""
    objects = gc.get_objects()
    wanted = {kind for kind in set(map(type, objects)) if issubclass(kind, kinds)}
    return [each for each in objects if type(each) in wanted]


def _unforkable_memory() -> set[str]:
    """The regions that forks would share, and those of native code of the user's own."""
    found = set()
    with suppress(FileNotFoundError):
        for region in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines():
            _, rights, _, _, _, *path = region.split(maxsplit=5)
            is_native = rights == "r-xp" and path and path[0].endswith((".so", ".dylib"))
            if rights == "rw-s" or (
                is_native
                and is_own_code(path[0])
                and not path[0].startswith((sys.prefix, sys.base_prefix))
            ):
                found.add(region)
    return found


def _names_class_of(instance: Packed, problem: Plugin) -> bool:
    return (b"__main__" if problem.is_object else problem.path.stem.encode()) in instance.body
