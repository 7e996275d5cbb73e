"""Where on a cluster a stage's jobs may run, and how wide each is.

A CPU second buys more on one node than on another. So under a budget in seconds, rival tunings all
run on the CPU model on which the first of them started, and a job that finds another turns back.
Here they are steered so that few have to.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deadheat.planning import resources
from deadheat.planning.specs import Job
from deadheat.store.cpu_models import CpuModels

BLIND_WIDTH = 8
"""The most threads for a job where the nodes are not known."""


class Node(NamedTuple):
    """A node as its scheduler describes it. That does not include its CPU model."""

    name: str
    cores: int
    megabytes: float = math.inf
    features: str = ""


@dataclass(frozen=True)
class Partition:
    """The nodes that a rule may use, if they are known, and a job's longest time there.

    `most_cores` and `most_jobs` are the user's limits. It `is_narrowed` if the user keeps jobs from
    some of the nodes, in a way that deadheat does not follow.
    """

    name: str = ""
    nodes: tuple[Node, ...] = ()
    minutes: float = math.inf
    most_cores: float = math.inf
    most_jobs: float = math.inf
    is_narrowed: bool = False


_DESCRIPTIONS: tuple[Callable[[Node], object], ...] = (
    lambda node: (node.cores, node.features),
    lambda node: node.cores,
)


class Placement:
    """Shares a partition among the `jobs` that are left of one stage."""

    def __init__(self, jobs: Sequence[Job], partition: Partition) -> None:
        self.partition = partition
        self._seconds = {job.output: resources.core_seconds(job) for job in jobs}
        self._homes = self._share_out(jobs)
        self._neighbours: dict[object, list[Job]] = defaultdict(list)
        for job in jobs:
            self._neighbours[self._home(job)].append(job)
        self._widths: dict[object, float] = {}

    def nodes(self, job: Job, models: CpuModels, turned_back: int = 0) -> tuple[Node, ...]:
        """The more often a job has been turned back, the less it trusts a node's description."""
        home, everywhere = self._home(job), self.partition.nodes
        if not (model := models.of_rivals.get(job.rivals)):
            return home
        sure = [node for node in everywhere if models.of_node.get(node.name) == model]
        if turned_back > 2:
            return tuple(sure) or home
        if turned_back or set(sure).isdisjoint(home):
            alike = set(map(_DESCRIPTIONS[0], sure))
            home = tuple(node for node in everywhere if _DESCRIPTIONS[0](node) in alike) or home
        return tuple(node for node in home if models.of_node.get(node.name, model) == model) or home

    def threads(self, job: Job, nodes: tuple[Node, ...]) -> int:
        """Jobs are as wide as they are long, so that they end together."""
        per_run, most = resources.threads_per_run(job), resources.most_runs_at_once(job)
        if not nodes:
            blind = min(BLIND_WIDTH, self.partition.most_cores) // per_run
            return per_run * int(max(1, min(most, blind)))
        if (home := self._home(job)) not in self._widths:
            self._widths[home] = self._cores_per_second(self._neighbours[home] or [job], home)
        width = min(
            round(self._widths[home] * self._length(job) / per_run), most, _room(job, nodes)
        )
        return per_run * max(1, width)

    def _length(self, job: Job) -> float:
        """A job that is forced to run again is not among those that are left."""
        return self._seconds.get(job.output) or resources.core_seconds(job)

    def _home(self, job: Job) -> tuple[Node, ...]:
        return self._homes.get(job.rivals, self.partition.nodes)

    def _share_out(self, jobs: Sequence[Job]) -> dict[str, tuple[Node, ...]]:
        """Each set of rivals gets one kind of node, and each kind work in proportion to its cores.
        With more kinds than sets, as where features name racks, that would only lengthen waits."""
        work = Counter[str]()
        for job in (job for job in jobs if job.rivals):
            work[job.rivals] += math.ceil(self._seconds[job.output])
        least = max(map(resources.threads_per_run, jobs), default=1)
        for describe in () if self.partition.is_narrowed else _DESCRIPTIONS:
            kinds = defaultdict(list)
            for node in (node for node in self.partition.nodes if node.cores >= least):
                kinds[describe(node)].append(node)
            if 0 < len(kinds) <= len(work):
                cores = {kind: sum(node.cores for node in nodes) for kind, nodes in kinds.items()}
                load, homes = Counter[object](), {}
                for rivals, seconds in work.most_common():
                    kind = min(kinds, key=lambda k: (load[k] + seconds) / cores[k])
                    load[kind] += seconds
                    homes[rivals] = tuple(kinds[kind])
                return homes
        return {}

    def _cores_per_second(self, jobs: list[Job], nodes: tuple[Node, ...]) -> float:
        """The longest job's width over its length, for the narrowest that ends about soonest."""
        lengths = list(map(self._length, jobs))
        longest = max(lengths)
        job = jobs[lengths.index(longest)]
        base, each_run = max(map(resources.memory_needs, jobs), key=lambda needs: needs[1])
        per_run = resources.threads_per_run(job)
        sizes = Counter((node.cores, node.megabytes) for node in nodes)
        share = sum(node.cores for node in nodes) / sum(n.cores for n in self.partition.nodes)

        def time_at(threads: int) -> float:
            memory = base + threads // per_run * each_run
            slots = sum(n * int(min(c / threads, mb / memory)) for (c, mb), n in sizes.items())
            at_once = max(1, min(slots, share * self.partition.most_cores / threads))
            taken = sum(max(per_run / threads, each / longest) for each in lengths)
            waves = max(taken / at_once, len(jobs) / (share * self.partition.most_jobs))
            return math.ceil(waves - 1e-9) / threads

        widest = min(resources.most_runs_at_once(job), _room(job, nodes))
        widest = int(max(1, min(widest, self.partition.most_cores / per_run)))
        times = {n * per_run: time_at(n * per_run) for n in range(1, widest + 1)}
        soonest = min(times.values())
        return next(width for width, time in times.items() if time <= 1.02 * soonest) / longest


def _room(job: Job, nodes: Sequence[Node]) -> int:
    """How many runs at once fit on a node of the usual size. SLURM accepts a job that is wider than
    every node and leaves it waiting for ever, and one for a few large nodes waits long."""
    usual = sorted(nodes, key=lambda node: (node.cores, node.megabytes))[len(nodes) // 2]
    per_run = resources.threads_per_run(job)
    base, each = resources.memory_needs(job)
    return int(min(usual.cores // per_run, (usual.megabytes - base) / each))
