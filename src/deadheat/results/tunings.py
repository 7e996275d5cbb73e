"""What the tunings of one class left behind, as the report needs it."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ErrorKind
from deadheat.core.provenance import TuningDescription
from deadheat.experiment.model import Algorithm, InstanceClass
from deadheat.planning import keys
from deadheat.planning.specs import ChoicesSpec, Contest, Repeat
from deadheat.results.algorithms import line_to_paste
from deadheat.results.extremes import Extremes
from deadheat.stats.errors import default_error, run_errors, statistic_of
from deadheat.store.journal import cpu_models_in
from deadheat.store.tunings import Choice, read_tuning

RACE_COLUMNS = [
    "class",
    "algorithm",
    "repeat",
    "round",
    "configuration",
    "instance",
    "cost",
    "status",
]
INCUMBENT_COLUMNS = ["class", "algorithm", "repeat", "runs", "configuration"]


class ClassTunings:
    """The tunings of the compared algorithms on one class."""

    def __init__(
        self,
        spec: ChoicesSpec,
        each: InstanceClass,
        results: Contest,
        error: ErrorKind | None,
        extremes: Extremes,
    ) -> None:
        self._extremes, self._budget, self._layout = extremes, each.budget, spec.layout
        self._is_timed = spec.experiment.rules.objective == "time"
        self._experiment, self._class_name, self._error = spec.experiment, each.name, error
        self._train = each.train.members.read()
        self._repeats = list(zip(spec.experiment.algorithms, results.tunings, strict=True))
        self.stored = {
            (algorithm.name, number): read_tuning(spec.layout.tuning(repeat.key))
            for algorithm, repeats in self._repeats
            for number, repeat in enumerate(repeats, 1)
        }

    @cached_property
    def races(self) -> pd.DataFrame:
        frames = [
            pd.DataFrame(
                {"class": self._class_name, "algorithm": name, "repeat": number}
                | {column: getattr(stored.race, column) for column in RACE_COLUMNS[3:]}
                | (
                    {"capped": np.isin(range(len(stored.race.cost)), stored.race.capped)}
                    if self._is_timed
                    else {}
                )
            )
            for (name, number), stored in self.stored.items()
        ]
        races = (
            pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=RACE_COLUMNS)
        )
        if self._is_timed:
            races["capped"] = races.get("capped", False)
        return races.assign(instance=[self._train[place].name for place in races["instance"]])

    def incumbents(self) -> Iterator[tuple[object, ...]]:
        for key, stored in self.stored.items():
            yield from ((self._class_name, *key, *change) for change in stored.race.incumbents)

    def tunings(self) -> Iterator[TuningDescription]:
        for algorithm, repeats in self._repeats:
            for number in range(1, self._experiment.repeats + 1):
                yield self._describe(algorithm, number, repeats[number - 1] if repeats else None)

    def _describe(
        self, algorithm: Algorithm, number: int, repeat: Repeat | None
    ) -> TuningDescription:
        stored = self.stored.get((algorithm.name, number))
        choice = stored.choice if stored else Choice(algorithm.start[0], 0, [], 0, 0.0)
        errors = self._errors.get((algorithm.name, number, choice.number))
        statistic = self._experiment.analysis.statistic
        return TuningDescription(
            class_name=self._class_name,
            algorithm=algorithm.name,
            repeat=number,
            tuner=algorithm.tuner.name if algorithm.tuner else "none",
            seed=repeat.seed if repeat else 0,
            runs=choice.runs,
            failed=len(stored.failures) if stored else 0,
            cpu_seconds=choice.cpu_seconds,
            configuration=choice.configuration,
            command_line=line_to_paste(algorithm, choice.configuration, self._budget.usual),
            at_edge=tuple(choice.at_edge),
            training_error=None if errors is None else statistic_of(errors, statistic),
            digest=repeat.key if repeat else keys.of_budgeted(algorithm, self._budget),
            work=choice.work,
            elapsed_seconds=choice.elapsed_seconds,
            effort=choice.effort,
            capped=len(stored.race.capped) if stored else 0,
            training_runs=0 if errors is None else len(errors),
            start_outcome=choice.start_outcome,
            cpu_model=self._cpu_model(repeat) if repeat else "",
        )

    def _cpu_model(self, repeat: Repeat) -> str:
        if self._budget.usual.effort == "work":
            return ""
        return " and ".join(cpu_models_in(self._layout.tuning_journal(repeat.journal)))

    @cached_property
    def _errors(self) -> dict[tuple[str, int, int], np.ndarray]:
        """By algorithm, repeat and configuration."""
        if (errors := self.errors) is None:
            return {}
        groups = self.races.groupby(["algorithm", "repeat", "configuration"]).indices
        if self._is_timed:  # a capped run's cost is only a bound
            whole = ~self.races["capped"].to_numpy(bool)
            return {
                key: errors[rows[whole[rows]]] for key, rows in groups.items() if whole[rows].any()
            }
        return {key: errors[rows] for key, rows in groups.items()}

    @cached_property
    def errors(self) -> np.ndarray | None:
        """Of each row of `races`. As in the test, they are measured against the best of all the
        report's runs: within one tuning, the winner is often its own reference."""
        costs, maximize = self.races["cost"].to_numpy(float), self._experiment.rules.maximize
        if self._is_timed:
            return np.asarray(costs)
        kind = self._error or self._experiment.analysis.error or self._usual_error()
        errors, instances = np.empty(len(costs)), {each.name: each for each in self._train}
        for name, rows in self.races.groupby("instance").indices.items():
            instance = instances[name]
            widened = np.append(costs[rows], self._extremes.get(instance.content, ()))
            try:
                found = run_errors(widened, instance.reference_costs, kind, maximize)
            except DeadheatError:  # that kind of error suits the test instances, but not this one
                return None
            errors[rows] = found[: len(rows)]
        return errors

    def _usual_error(self) -> ErrorKind:
        known = [each.reference_costs for each in self._train]
        lowest = [self._extremes.get(each.content, (math.inf,))[0] for each in self._train]
        return default_error(known, lowest, self._experiment.rules.maximize)
