"""The record of an experiment, assembled from what its stages left."""

import platform
import shlex
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ErrorKind
from deadheat.core.protocol import ClassFacts, Failure, Protocol, TuningFacts
from deadheat.core.seeds import digest
from deadheat.experiment.facts import describe_algorithm, line_to_paste
from deadheat.experiment.instances import Drawn, Instance
from deadheat.experiment.layout import read_json
from deadheat.experiment.model import Algorithm, InstanceClass
from deadheat.experiment.shards import read_failures
from deadheat.experiment.specs import ClassResults, Repeat, ReportSpec
from deadheat.report.record import Record
from deadheat.stats.comparison import Comparison
from deadheat.stats.errors import run_errors, statistic_of

MAX_LISTED_FAILURES = 200
"""For each class, algorithm and stage. `runs.csv` has the id of every other one."""

_LIBRARIES = ("deadheat", "snakemake", "numpy", "numba", "scipy", "pandas")
_INSTANCE_COLUMNS = ["class", "instance", "set", "sha256", "reference", "random_cost"]
_RACE_COLUMNS = [
    "class",
    "algorithm",
    "repeat",
    "round",
    "configuration",
    "instance",
    "cost",
    "status",
]
_INCUMBENT_COLUMNS = ["class", "algorithm", "repeat", "runs", "configuration"]


def build_record(spec: ReportSpec, comparison: Comparison) -> Record:
    experiment = spec.experiment
    kinds = dict(zip(comparison.classes["class"], comparison.classes["error"], strict=True))
    parts = [
        _ClassRecord(spec, each, results, kinds[each.name])
        for each, results in zip(experiment.classes, spec.results, strict=True)
    ]
    protocol = Protocol(
        name=experiment.name,
        seed=experiment.seed,
        problem=experiment.problem,
        maximize=experiment.rules.maximize,
        budget=experiment.rules.budget,
        tuning_runs=experiment.tuning_runs,
        repeats=experiment.repeats,
        test_runs=experiment.test_runs,
        analysis=experiment.analysis,
        classes=tuple(part.facts for part in parts),
        algorithms=tuple(map(describe_algorithm, experiment.algorithms)),
        tunings=tuple(tuning for part in parts for tuning in part.tunings),
        failures=tuple(f for part in parts for listed in part.failures.values() for f in listed),
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        digest=spec.digest,
    )
    instances = pd.DataFrame([row for p in parts for row in p.instances], columns=_INSTANCE_COLUMNS)
    races = [race for part in parts for race in part.races]
    return Record(
        protocol,
        instances.astype({"reference": float, "random_cost": float}),
        (pd.concat(races, ignore_index=True) if races else pd.DataFrame()).reindex(
            columns=_RACE_COLUMNS
        ),
        pd.DataFrame([row for p in parts for row in p.incumbents], columns=_INCUMBENT_COLUMNS),
    )


class _ClassRecord:
    def __init__(
        self, spec: ReportSpec, each: InstanceClass, results: ClassResults, error: ErrorKind
    ) -> None:
        self._experiment, self._layout = spec.experiment, spec.layout
        self._name, self._error = each.name, error
        self._train, test = each.train.members.read(), each.test.members.read()
        origin = each.origin
        if repeated := len(each.train.members) + len(each.test.members) - len(self._train + test):
            assert isinstance(each.test.members, Drawn)
            origin += f", less {repeated} that were copies of earlier ones"
        sets = digest(each.train.members.digest, each.test.members.digest)
        self.facts = ClassFacts(each.name, origin, len(self._train), len(test), each.copies, sets)
        self.instances = [
            (each.name, i.name, name, i.sha256, i.landmarks.reference, i.landmarks.random_cost)
            for name, members in (("train", self._train), ("test", test))
            for i in sorted(members, key=lambda instance: instance.name)
        ]
        self.tunings: list[TuningFacts] = []
        self.races: list[pd.DataFrame] = []
        self.incumbents: list[tuple[object, ...]] = []
        self.failures: dict[tuple[str, str], list[Failure]] = {}
        algorithms = self._experiment.algorithms
        names = {instance.content: instance.name for instance in test}
        for shard in results.shards:
            for who, content, _, _, *failure in read_failures(shard):
                self._add_failure("test", algorithms[who], names[content], *failure)
        for algorithm, repeats in zip(algorithms, results.tunings, strict=True):
            for number in range(1, self._experiment.repeats + 1):
                self._add_tuning(algorithm, number, repeats[number - 1] if repeats else None)

    def _add_tuning(self, algorithm: Algorithm, number: int, repeat: Repeat | None) -> None:
        stored: dict[str, Any] = read_json(self._layout.tuning(repeat.digest)) if repeat else {}
        configuration = stored["configuration"] if repeat else algorithm.start[0]
        race = pd.DataFrame(stored.get("race"))
        self.tunings.append(
            TuningFacts(
                class_name=self._name,
                algorithm=algorithm.name,
                repeat=number,
                tuner=algorithm.tuner.name if algorithm.tuner else "none",
                seed=repeat.seed if repeat else 0,
                runs=len(race),
                failed=len(stored.get("failures", ())),
                cpu_seconds=stored.get("cpu_seconds", 0.0),
                configuration=configuration,
                command_line=line_to_paste(algorithm, configuration, self._experiment.rules),
                at_edge=tuple(stored.get("at_edge", ())),
                training_error=self._training_error(race, stored["number"]) if len(race) else None,
                digest=repeat.digest if repeat else algorithm.run_digest,
            )
        )
        if race.empty:
            return
        keys = {"class": self._name, "algorithm": algorithm.name, "repeat": number}
        names = [self._train[place].name for place in race["instance"]]
        self.races.append(race.assign(**keys, instance=names))
        self.incumbents += [(*keys.values(), *each) for each in stored["incumbents"]]
        for run_id, place, *failure in stored["failures"]:
            self._add_failure("tuning", algorithm, self._train[place].name, run_id, *failure)

    def _training_error(self, race: pd.DataFrame, chosen: int) -> float | None:
        """In the same kind of error as the test, so that the two can stand side by side."""
        own, errors = race["configuration"].to_numpy() == chosen, np.empty(len(race))
        costs, maximize = race["cost"].to_numpy(), self._experiment.rules.maximize
        for place, rows in race.groupby("instance").indices.items():
            instance: Instance = self._train[place]
            try:
                errors[rows] = run_errors(costs[rows], instance.landmarks, self._error, maximize)
            except DeadheatError:  # that kind suits the test instances, but not this one
                return None
        statistic = self._experiment.analysis.statistic
        return statistic_of(errors[own], statistic) if own.any() else None

    def _add_failure(
        self, stage: Literal["tuning", "test"], algorithm: Algorithm, instance: str,
        run_id: str, status: str, reason: str, output: str,
    ) -> None:  # fmt: skip
        listed = self.failures.setdefault((stage, algorithm.name), [])
        if len(listed) < MAX_LISTED_FAILURES:
            replay = shlex.join(["deadheat", "replay", str(self._experiment.file), run_id])
            where = self._name, algorithm.name, instance
            listed.append(Failure(run_id, stage, *where, status, reason, output, replay))
