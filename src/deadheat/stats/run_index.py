"""An index from the runs of a class to their instances, algorithms and repeats."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.ordering import natural
from deadheat.stats.design import REPEATS_NEEDED
from deadheat.stats.errors import Floats, Integers


@dataclass(frozen=True)
class RunIndex:
    """The place of each of a class's runs in an array over runs.

    Arrays over runs are ordered by instance, algorithm, repeat and run.

    `counts[instance, algorithm, repeat]` says how many runs each has; none is 0.
    `copies` marks the runs that an earlier repeat has too, as when a deterministic algorithm has
    one configuration in both. It is None if there are none.
    `control` is the algorithm whose pairs alone are tested, if there is one.
    """

    counts: Integers
    copies: NDArray[np.bool_] | None = None
    control: int | None = None

    @property
    def instances(self) -> int:
        return int(self.counts.shape[0])

    @property
    def algorithms(self) -> int:
        return int(self.counts.shape[1])

    @property
    def covers_tuning(self) -> bool:
        return bool(self.counts.shape[2] >= REPEATS_NEEDED)

    @cached_property
    def runs(self) -> Integers:
        """[instance, algorithm], over all repeats."""
        return np.asarray(self.counts.sum(axis=2))

    @property
    def is_even(self) -> bool:
        """Whether, on each instance, all algorithms have equally many runs."""
        return bool((self.runs == self.runs[:, :1]).all())

    @cached_property
    def is_original(self) -> NDArray[np.bool_]:
        return np.ones(self.counts.sum(), dtype=bool) if self.copies is None else ~self.copies

    @cached_property
    def distinct(self) -> "RunIndex":
        """The runs that are no copies. If any are, the repeats are pooled into one."""
        if self.copies is None:
            return self
        counts = np.add.reduceat(self.is_original, self.starts[:, :, 0].ravel(), dtype=np.int64)
        return RunIndex(counts.reshape(*self.runs.shape, 1), control=self.control)

    def only(self, instance: int) -> "RunIndex":
        copies = None if self.copies is None else self.copies[self.instance_of_run == instance]
        return RunIndex(self.counts[[instance]], copies, self.control)

    @cached_property
    def starts(self) -> Integers:
        """The place of the first run of each [instance, algorithm, repeat]."""
        return starts_of(self.counts.ravel()).reshape(self.counts.shape)

    @cached_property
    def instance_of_run(self) -> Integers:
        return np.repeat(np.arange(self.instances), self.runs.sum(axis=1))

    @cached_property
    def pairs(self) -> Integers:
        """[pair, side]: those that are tested."""
        return pairs_of(self.algorithms, self.control)

    def places(self, algorithm: int) -> Integers:
        """Where one algorithm's runs are."""
        return spans(self.starts[:, algorithm, 0], self.runs[:, algorithm])

    def lowest(self, values: Floats) -> Floats:
        """[instance] from one value per run."""
        return np.asarray(np.minimum.reduceat(values, self.starts[:, 0, 0]))

    def highest(self, values: Floats) -> Floats:
        return -self.lowest(-values)

    def evened(self, pair: Integers) -> tuple["RunIndex", Integers]:
        """Two algorithms with as many runs as each other everywhere, and where those runs are."""
        counts = self.counts[:, pair].min(axis=1, keepdims=True).repeat(2, axis=1)
        return RunIndex(counts), spans(self.starts[:, pair].ravel(), counts.ravel())

    def blocks(self, runs: int) -> Iterator[tuple[Integers, Integers]]:
        """Instances with the same counts, about `runs` runs at a time, and [instance, place]."""
        alike: dict[bytes, list[int]] = {}
        for instance, counts in enumerate(self.counts):
            alike.setdefault(counts.tobytes(), []).append(instance)
        for members in alike.values():
            size = int(self.runs[members[0]].sum())
            step = max(1, runs // size)
            for start in range(0, len(members), step):
                instances = np.array(members[start : start + step])
                yield instances, self.starts[instances, 0, :1] + np.arange(size)


@dataclass(frozen=True)
class Names:
    """The names of the instances, algorithms and repeats that a `RunIndex` numbers.

    `rows[place]` is the run's position in the evidence.
    """

    instances: NDArray[Any]
    algorithms: NDArray[Any]
    repeats: NDArray[Any]
    rows: Integers


def pairs_of(algorithms: int, control: int | None) -> Integers:
    """[pair, side]: every two algorithms, or the control as side a against each other one."""
    if control is None:
        return np.column_stack(np.triu_indices(algorithms, 1))
    rivals = np.delete(np.arange(algorithms), control)
    return np.column_stack([np.full_like(rivals, control), rivals])


def index_runs(
    runs: pd.DataFrame, algorithm_order: pd.Index, control: str | None = None
) -> tuple[RunIndex, Names]:
    """Arrange the runs of one class. Instances are sorted, so that no result hangs on row order."""
    instance, instances = _codes(runs["instance"])
    repeat, repeats = _codes(runs["repeat"])
    run, _ = _codes(runs["run"])
    algorithm, algorithms = _codes(runs["algorithm"], algorithm_order.get_loc)
    shape = len(instances), len(algorithms), len(repeats)
    cell = np.ravel_multi_index((instance, algorithm, repeat), shape)
    counts = np.bincount(cell, minlength=np.prod(shape)).reshape(shape)
    order = np.lexsort((run, cell))
    names = Names(instances, algorithms, repeats, runs.index.to_numpy()[order])
    _refuse_gaps(counts, names)
    copies = is_copy(runs.iloc[order]) if len(repeats) > 1 else np.zeros(0, dtype=bool)
    place = None if control is None else _place_of_control(control, algorithms.tolist())
    return RunIndex(counts, copies if copies.any() else None, place), names


def is_copy(runs: pd.DataFrame) -> NDArray[np.bool_]:
    """Whether each row shows a run that an earlier row has shown."""
    if "run_id" not in runs:
        return np.zeros(len(runs), dtype=bool)
    again = runs.duplicated(["class", "algorithm", "instance", "run_id"])
    return np.asarray(again & (runs["run_id"] != ""), dtype=bool)


def starts_of(sizes: Integers) -> Integers:
    return np.cumsum(sizes) - sizes


def spans(starts: Integers, sizes: Integers) -> Integers:
    """The ranges of these starts and sizes, end to end."""
    return np.repeat(starts - starts_of(sizes), sizes) + np.arange(sizes.sum())


def _codes(column: pd.Series, key: Callable[[Any], Any] = natural) -> tuple[Integers, NDArray[Any]]:
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    names = distinct.tolist()
    order = sorted(range(len(names)), key=lambda code: key(names[code]))
    return np.argsort(order)[codes], np.asarray(distinct)[order]


def _place_of_control(control: str, algorithms: list[str]) -> int:
    if control not in algorithms:
        raise DeadheatError(f"the control {control!r} has no runs. {suggest(control, algorithms)}")
    return algorithms.index(control)


def _refuse_gaps(counts: Integers, names: Names) -> None:
    if counts.all():
        return
    instance, algorithm, repeat = np.argwhere(counts == 0)[0]
    lacking = int((counts[:, algorithm, repeat] == 0).sum())
    which = f" of repeat {names.repeats[repeat]}" if counts[instance, algorithm].any() else ""
    others = f" or on {lacking - 1} more" if lacking > 1 else ""
    raise DeadheatError(
        f"algorithm '{names.algorithms[algorithm]}' has no run{which} on instance "
        f"'{names.instances[instance]}'{others}. Algorithms are compared on the same instances: "
        "add the missing runs, or leave out that algorithm or those instances."
    )
