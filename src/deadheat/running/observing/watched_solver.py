"""A user's solver in one worker: each run is observed, and made again if it met another."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from deadheat.core.errors import DeadheatError
from deadheat.core.files import signature_of
from deadheat.core.runs import Status
from deadheat.core.used_files import UsedFile
from deadheat.running import processes
from deadheat.running.contract import Request, Solver
from deadheat.running.observing.accesses import Accesses
from deadheat.running.observing.reservations import Reservations, Taken
from deadheat.running.output import Output
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment

MAX_MISSING = 1000
"""Files that a solver looked for in vain, whose coming would void its runs."""

_CODE = (".py", ".so", ".dylib", ".jar", ".class", ".sh", ".r", ".jl", ".js", ".pl", ".rb", ".lua")

_MODULE = re.compile(r"\.(py|(cpython-[^/]+|abi3)\.so)$")
"""A program in Python finds these by listing folders."""

_real_path = lru_cache(maxsize=4096)(os.path.realpath)


@dataclass(frozen=True)
class Site:
    """An experiment's place among others: its results `folder`, and the `locks` that all share."""

    folder: Path
    locks: Path


class WatchedSolver:
    """Makes a solver's runs, and learns from them which files it reads and which it must have to
    itself. `server` is one that it has called."""

    def __init__(self, solver: Solver, equipment: "Equipment", site: Site) -> None:
        self._solver, self._equipment, self._site = solver, equipment, site
        self._make = solver.prepare(equipment)
        self._known: set[UsedFile] = set()
        self._untold: list[UsedFile] = []
        self._contended: set[str] = set()
        self._imported: dict[str, str] = {}
        self._missing = 0
        self._is_privileged = self._has_looked_around = False
        self.server = ""

    def __call__(self, request: Request, output: Output) -> Result:
        while (result := self._try(request, output)) is None:
            output.clear()
        return result

    def take_new_files(self) -> tuple[UsedFile, ...]:
        untold, self._untold = tuple(self._untold), []
        return untold

    def _try(self, request: Request, output: Output) -> Result | None:
        observer, site = self._equipment.observer, self._site
        observer.is_wanted = not self._is_privileged
        reservations = Reservations(site.locks, str(site.folder))
        is_file = request.instance.startswith("/")
        instance = [request.instance, _real_path(request.instance)] if is_file else []
        accesses = Accesses(reservations, self._known, instance, self._imported)
        reservations.wait_for(self._contended | self._turn(), self._equipment.lifeline)
        was_observed = observer.is_active
        observer.begin(accesses, reservations)
        try:
            result = self._make(request, output)
        except Taken as taken:
            observer.interruption = taken
        except DeadheatError as error:
            observer.interruption = observer.interruption or error
            processes.end_children(spare=self._equipment.lasting)
        except SystemExit:
            processes.end_children()  # while they are still observed
            raise
        finally:
            observer.end()
            written = set(filter(reservations.is_written, self._contended))
            reservations.release()
        if isinstance(observer.interruption, Taken):
            self._contended.add(observer.interruption.args[0])
            return None
        if observer.interruption:
            raise observer.interruption
        self._is_privileged |= accesses.is_privileged and result.status is not Status.OK
        if was_observed and (self._is_privileged or observer.is_blind):
            return None
        self._contended = written
        self._learn(accesses, result, request)
        return result

    def _turn(self) -> set[str]:
        """The lock of the solvers that run one at a time in a folder. A program that nobody sees
        may write anything."""
        solver = self._solver
        is_unseen = solver.kind != "python" and not self._equipment.observer.is_active
        if solver.parallel or (solver.parallel is None and not is_unseen):
            return set()
        return {f"{solver.directory}/:one at a time"}

    def _learn(self, accesses: Accesses, result: Result, request: Request) -> None:
        if accesses.hidden and result.status is not Status.OK:
            raise DeadheatError(
                f"it failed for want of {accesses.hidden}, which another run had written. No run "
                "may read another's files. If that file is made once and for all, delete it and "
                'make it before the experiment. Otherwise name it "{scratch}/NAME".'
            )
        accesses.check_inputs()
        self.server = "" if accesses.serves else accesses.server or self.server
        links = (UsedFile(path, (), is_link=True) for path in accesses.links)
        files = [*accesses.inputs.values(), *links, *result.used]
        if not self._equipment.observer.is_active:
            files += self._likely_files(request)
        for each in files:
            is_missing = not (each.signature or each.is_link)
            is_kept = not is_missing or (result.status is Status.OK and self._missing < MAX_MISSING)
            if is_kept and each not in self._known:
                self._missing += is_missing
                self._known.add(each)
                is_module = self._solver.kind != "python" and _MODULE.search(each.path) is not None
                self._untold.append(each._replace(is_sought_unseen=is_module))

    def _likely_files(self, request: Request) -> list[UsedFile]:
        """Unobserved: the files that its values name, and all code in and below its folder."""
        folder = self._solver.directory
        assert folder
        words = [*getattr(self._solver, "words", ()), *map(str, request.configuration.values())]
        paths = [str(folder / word.rpartition("=")[2]) for word in words]
        paths = [path for path in paths if not path.endswith((".log", ".out", ".err"))]
        for parent, folders, names in () if self._has_looked_around else os.walk(folder):
            folders[:] = [
                name
                for name in folders
                if name[0] != "." and Path(parent, name) != self._site.folder.parent
            ]
            found = (f"{parent}/{name}" for name in names)
            paths += [p for p in found if p.lower().endswith(_CODE) or os.access(p, os.X_OK)]
        self._has_looked_around = True
        return [UsedFile(path, signature_of(path)) for path in paths if os.path.isfile(path)]
