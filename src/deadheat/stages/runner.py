"""Making runs of an experiment's algorithms, and the checks on each before it is kept."""

import platform
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from deadheat.core.errors import DeadheatError
from deadheat.core.files import Signature, sha256_of, signature_of
from deadheat.experiment.model import Algorithm
from deadheat.planning.runs import Run
from deadheat.planning.specs import Context
from deadheat.running.contract import Request
from deadheat.running.pool import Pool, RunRefused
from deadheat.running.result import Result
from deadheat.store.code_versions import CodeWatch, changed
from deadheat.store.records import RunRecord


class Runner:
    """A pool of workers that gives each result as a record, once it knows what the run used."""

    def __init__(
        self, context: Context, algorithms: Sequence[Algorithm], workers: int, echo: bool = False
    ) -> None:
        layout, self._algorithms = context.layout, algorithms
        self._problem_watch = CodeWatch(context.problem_code, layout)
        self._watches = [CodeWatch(algorithm.code, layout) for algorithm in algorithms]
        self._declared = [
            [each[:2] for code in (algorithm.code, context.problem_code) for each in code.declared]
            for algorithm in algorithms
        ]
        self._seen: dict[str, Signature] = {}
        solvers = [algorithm.solver for algorithm in algorithms]
        # Algorithms that differ only in their values share a solver's process.
        alike = [(each.solver, each.code) for each in algorithms]
        self._places = [alike.index(each) for each in alike]
        self._pool = Pool(context.rules, solvers, layout.site, workers, echo)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.__exit__(*exception)

    @property
    def pending(self) -> int:
        return self._pool.pending

    def start(self, run: Run, on_finish: Callable[[RunRecord], None]) -> None:
        run_id, place, configuration, instance, seed, budget = run

        def finish(result: Result) -> None:
            self._check_unchanged([*self._declared[place], *instance.files])
            self._watches[place].note(result.used)
            self._problem_watch.note(result.used_by_problem)
            known = run_id, configuration, instance.content, seed, cpu_model(), budget.wall_seconds
            on_finish(RunRecord(*known, result))

        self._check_unchanged(each for each in instance.files if each[0] not in self._seen)
        request = Request(
            self._places[place],
            configuration,
            instance.path,
            seed,
            budget,
            instance.arguments,
            instance.value,
        )
        self._pool.submit(request, finish)

    def collect(self, seconds: float | None = None) -> None:
        """Wait for a run to finish, for at most `seconds`."""
        try:
            self._pool.collect(seconds)
        except RunRefused as refusal:
            raise DeadheatError(f"{self._algorithms[refusal.solver].name}: {refusal}") from None

    def finish_one(self, run: Run) -> RunRecord:
        records: list[RunRecord] = []
        self.start(run, records.append)
        while not records:
            self.collect()
        return records[0]

    def _check_unchanged(self, files: Iterable[tuple[str, str]]) -> None:
        for path, sha256 in files:
            signature = signature_of(path)
            if signature != self._seen.get(path):
                if not signature or sha256_of(Path(path)) != sha256:
                    raise changed(path)
                self._seen[path] = signature


@cache
def cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"^model name\s*: (.+)", info.read_text(), re.M) if info.exists() else None
    return found[1] if found else platform.machine()
