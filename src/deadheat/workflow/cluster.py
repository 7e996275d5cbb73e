"""What each job asks of a cluster, given its rule's partition and how it has fared so far."""

import math
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from deadheat.planning import resources
from deadheat.planning.placement import Node, Partition, Placement
from deadheat.planning.specs import Job
from deadheat.store.cpu_models import CpuModels
from deadheat.workflow import slurm

OTHER_CLUSTER = ("cluster", "clusters", "slurm_cluster")
"""Resources that send a job to a SLURM other than the one that `sinfo` and `squeue` ask."""


class Cluster:
    """`pending` gives the jobs that are left of a stage. Of any other scheduler than SLURM, neither
    the nodes nor the time limit are known."""

    def __init__(self, snakemake: Any, pending: Callable[[str], Sequence[Job]]) -> None:
        self._snakemake, self._pending = snakemake, pending
        self._placements: dict[str, Placement] = {}
        self.is_slurm = type(snakemake.executor_settings).__module__.endswith("_plugin_slurm")
        self.continued, self.turned_back = Counter[Path](), Counter[Path]()

    def threads(self, job: Job, rule: str) -> int:
        return self.placement(job, rule).threads(job, self.nodes(job, rule))

    def minutes(self, job: Job, rule: str, threads: int, attempt: int) -> int:
        """A job that goes on asks for twice as much, since the estimate was too short."""
        growth = max(1, attempt) * 2 ** min(self.continued[job.output], 6)
        limit = self.placement(job, rule).partition.minutes
        return int(min(resources.minutes(job, threads) * growth, limit))

    def megabytes(self, job: Job, rule: str, threads: int, attempt: int) -> int:
        most = max((node.megabytes for node in self.nodes(job, rule)), default=math.inf)
        return int(min(resources.megabytes(job, threads, attempt), most))

    def nodes(self, job: Job, rule: str) -> tuple[Node, ...]:
        placement = self.placement(job, rule)
        if not job.rivals:
            return placement.partition.nodes
        return placement.nodes(job, CpuModels(job.spec.layout), self.turned_back[job.output])

    def placement(self, job: Job, rule: str) -> Placement:
        if rule not in self._placements:
            self._placements[rule] = Placement(self._pending(job.stage), self._partition(rule))
        return self._placements[rule]

    def prepare(self, job: Job, rule: str) -> None:
        """Refuse a run that cannot fit, and free rivals of a CPU model that is not to be had."""
        partition = self.placement(job, rule).partition
        if partition.nodes:
            cores = max(node.cores for node in partition.nodes)
            resources.check_fits(job, partition.name, cores, partition.minutes)
        if partition.nodes and job.rivals:
            models = CpuModels(job.spec.layout)
            seen = {models.of_node.get(node.name) for node in partition.nodes}
            if job.rivals in models.of_rivals and models.of_rivals[job.rivals] not in seen:
                models.release([job.rivals])

    def _partition(self, rule: str) -> Partition:
        settings, found = self._snakemake.resource_settings, Partition()
        names, constraint, extra, *elsewhere = (
            self._resource(rule, name)
            for name in ("slurm_partition", "constraint", "slurm_extra", *OTHER_CLUSTER)
        )
        if self.is_slurm:
            options = self._snakemake.executor_settings
            listed = getattr(options, "partition_config", None)
            is_chosen_later = not names and (listed or os.environ.get("SNAKEMAKE_SLURM_PARTITIONS"))
            if not (any(elsewhere) or is_chosen_later):
                extra += " --reservation" * bool(getattr(options, "reservation", None))
                found = slurm.partition(names, constraint, extra)
        cores, jobs = settings.cores or math.inf, settings.nodes or math.inf
        return replace(found, most_cores=cores, most_jobs=jobs)

    def _resource(self, rule: str, name: str) -> str:
        """Snakemake makes a function of each that is given on the command line."""
        if (given := self._snakemake.get_rule(rule).resources.get(name)) is None:
            return ""
        known = {"attempt": 1, "threads": 1, "rulename": rule}
        value = given.evaluate({}, input=[], async_run=self._snakemake.async_run, **known).value
        return "" if value is None else str(value)
