"""A shard's runs as columns in one file, so that the statistics need not read every journal."""

import json
from array import array
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadheat.core.files import replacing
from deadheat.core.runs import Status, Trace
from deadheat.stages.runner import held_to_optimum
from deadheat.stages.schedule import Slot
from deadheat.store.journal import Entry

RUN_COLUMNS = (
    "run_id", "algorithm", "repeat", "instance", "run", "seed", "status", "cost", "cpu_seconds",
    "work", "restarts", "checked", "cpu_model", "improvements",
)  # fmt: skip
"""`algorithm` is an entrant's place, `instance` a content's digest, and `improvements` a count."""


class ShardWriter:
    def __init__(self) -> None:
        self._rows: list[tuple[object, ...]] = []
        self._traces = [array("d") for _ in Trace._fields]
        self._failures: list[tuple[object, ...]] = []

    def add(self, slot: Slot, entry: Entry) -> None:
        run, result = slot.run, held_to_optimum(entry.result, slot.run.instance)
        self._rows.append((
            run.id, slot.entrant, slot.repeat, entry.instance, slot.number, run.seed,
            result.status.value, result.cost, result.cpu_seconds, result.work, result.restarts,
            result.checked, entry.cpu, len(result.trace.cost),
        ))  # fmt: skip
        for all_runs, this_run in zip(self._traces, result.trace, strict=True):
            all_runs.extend(this_run)
        if result.status is not Status.OK:
            where = slot.entrant, entry.instance, slot.repeat, slot.number
            self._failures.append((*where, run.id, result.status, result.reason, result.output))

    def save(self, path: Path) -> None:
        columns: dict[str, Any] = dict(
            zip(RUN_COLUMNS, zip(*self._rows, strict=True), strict=False)
        )
        columns |= {
            f"trace_{name}": each for name, each in zip(Trace._fields, self._traces, strict=True)
        }
        columns["failures"] = json.dumps(sorted(self._failures)).encode()
        with replacing(path) as temporary:
            np.savez_compressed(temporary, **columns)


def read_runs(path: Path) -> dict[str, NDArray[Any]]:
    """The run columns and the traces; nothing if all the shard's instances were copies."""
    with np.load(path) as shard:
        return {name: shard[name] for name in shard if name != "failures" and "run_id" in shard}


def read_costs(path: Path) -> list[tuple[str, float]]:
    """Each run's instance and cost."""
    with np.load(path) as shard:
        if "run_id" not in shard:
            return []
        return list(zip(shard["instance"].tolist(), shard["cost"].tolist(), strict=True))


def read_failures(path: Path) -> list[list[Any]]:
    """Each is algorithm, instance, repeat, run, run_id, status, reason, output."""
    with np.load(path) as shard:
        return list(json.loads(shard["failures"].item()))
