"""Functions whose parameters' shares are known exactly, and real tuners' runs on them."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices, Range
from deadheat.core.space import Space
from tests.tuning.toys import luck, space_of, task_of, timed, timed_task, tuned

UNIT, INSTANCES = Range(0, 1), 20
LINE, SQUARE = 1 / 12, 1 / 180
"""The variances of x and of (x − ½)², for x uniform from 0 to 1."""
NOISES = {
    "normal": lambda rng: rng.gauss(0, 1),
    "heavy tail": lambda rng: rng.paretovariate(1.2),
    "failures": lambda rng: math.inf if rng.random() < 0.1 else rng.gauss(0, 1),
    "capped": lambda rng: rng.gauss(0, 1),
}


@dataclass(frozen=True)
class Case:
    """`mean` is the error, or the logarithm of the time. `variances` are those of its terms."""

    space: Space
    mean: Callable
    variances: dict
    sd: float
    is_timed: bool = False
    noise: Callable = NOISES["normal"]

    @property
    def shares(self):
        shares, total = {}, sum(self.variances.values())
        for term, variance in self.variances.items():
            for name in term.split():
                shares[name] = shares.get(name, 0) + variance / total / len(term.split())
        return shares

    def run(self, trial):
        """Instances differ in level and by ±30% in scale, and a seed has luck of its own."""
        level = trial.instance / INSTANCES + random.Random(trial.seed).gauss(0, self.sd)
        value = self.mean(trial.configuration) + self.sd * self.noise(luck(trial))
        if self.is_timed:
            return math.exp(level + value)
        return 10 + level + value * (0.7 + 0.6 * (7 * trial.instance % INSTANCES) / INSTANCES)


def tuning_runs(case, tuner, runs, seed):
    """The configurations and the runs of one tuning. A timed one may spend 10 for each run."""
    if case.is_timed:
        task = timed_task(case.space, 10 * runs, 200, INSTANCES, seed)
        tuning = timed(tuner, task, case.run)
    else:
        tuning = tuned(tuner, task_of(case.space, runs, INSTANCES, seed), case.run)
    numbers, rows = {}, []
    for round_, trial, seen in tuning.trials:
        number = numbers.setdefault(tuple(trial.configuration.items()), len(numbers))
        rows.append((1, round_, trial.instance, number, seen.cost, seen.capped))
    columns = ["repeat", "round", "instance", "configuration", "error", "capped"]
    return [dict(each) for each in numbers], pd.DataFrame(rows, columns=columns)


def units(names, *forbidden, when=None, **others):
    return space_of(*forbidden, when=when, **dict.fromkeys(names, UNIT), **others)


def sparse(axes):
    return Case(
        units([f"x{axis}" for axis in range(axes)]),
        lambda c: 2 * c["x0"] + 6 * (c["x1"] - 0.5) ** 2 + c["x2"],
        {"x0": 4 * LINE, "x1": 36 * SQUARE, "x2": LINE},
        0.3,
    )


def noise_case(name):
    space = units("abcd", kind=Choices(("p", "q", "r")))
    return Case(space, lambda c: 1, {}, 1, name == "capped", NOISES[name])


CASES = {
    "additive": sparse(6),
    "30 parameters": sparse(30),
    "interacting": Case(
        units("abcde"),
        lambda c: 6 * (c["a"] - 0.5) * (c["b"] - 0.5) + c["a"] + 1.5 * c["c"],
        {"a b": 36 * LINE**2, "a": LINE, "c": 2.25 * LINE},
        0.3,
    ),
    "conditional": Case(
        units("abcd", when={"a": "kind == 'p'", "b": "kind == 'q'"}, kind=Choices(("p", "q"))),
        lambda c: (3 * (c["a"] - 0.5) if "a" in c else 0.8) + c["c"],
        {"kind": 0.16, "a": 4.5 * LINE, "c": LINE},
        0.3,
    ),
    "choice and log": Case(
        units("ab", kind=Choices(tuple("pqrs")), rate=Range(1e-4, 1, log=True)),
        lambda c: (
            {"p": 0, "q": 1, "r": 0, "s": 1}[c["kind"]] + (math.log10(c["rate"]) + 2) ** 2 / 2
        ),
        {"kind": 0.25, "rate": 64 * SQUARE},
        0.3,
    ),
    "forbidden": Case(  # b's density is 2(1 − b)
        units("abcd", "a + b > 1"),
        lambda c: 3 * c["b"] + 2 * c["c"],
        {"b": 9 / 18, "c": 4 * LINE},
        0.3,
    ),
    "dependent range": Case(  # b is a times its place in its range
        units("acd", b=Range(0, Expression("a"))),
        lambda c: 4 * c["b"] + c["c"],
        {"a": 4 * LINE, "b": 4 * LINE, "a b": 16 * LINE**2, "c": LINE},
        0.3,
    ),
    "capped times": Case(
        units("abcd"),
        lambda c: 3 * c["a"] + 2 * c["b"] - 1,
        {"a": 9 * LINE, "b": 4 * LINE},
        0.4,
        True,
    ),
}
HELD_OUT = {
    "Ishigami": Case(
        space_of(**dict.fromkeys("abcd", Range(-math.pi, math.pi))),
        lambda c: (math.sin(c["a"]) * (1 + 0.1 * c["c"] ** 4) + 7 * math.sin(c["b"]) ** 2) / 4,
        {"a": (1 + 0.02 * math.pi**4) ** 2 / 2, "b": 49 / 8, "a c": 0.08 * math.pi**8 / 225},
        0.3,
    ),
    "Sobol's g": Case(  # each factor has the mean 1, and the variance 1 / (3 (1 + k)²)
        units("abcde"),
        lambda c: math.prod(
            (abs(4 * c[n] - 2) + k) / (1 + k) for n, k in zip("abc", (0, 1, 4), strict=True)
        ),
        {
            "a": 1 / 3,
            "b": 1 / 12,
            "c": 1 / 75,
            "a b": 1 / 36,
            "a c": 1 / 225,
            "b c": 1 / 900,
            "a b c": 1 / 2700,
        },
        0.3,
    ),
    "cliff": Case(
        units("abc", n=Range(1, 5, integer=True)),
        lambda c: 2 * (c["a"] > 0.8) + 0.4 * c["n"],
        {"a": 4 * 0.16, "n": 0.16 * 2},
        0.3,
    ),
    "three together": Case(
        units("abcde"),
        lambda c: 16 * (c["a"] - 0.5) * (c["b"] - 0.5) * (c["c"] - 0.5) + 2 * c["d"],
        {"a b c": 256 * LINE**3, "d": 4 * LINE},
        0.3,
    ),
}
"""These played no part in choosing the method or its constants."""
