"""Scenarios whose expected error is known exactly.

A run's error is (1 + loss) × the instance's taste for the configuration × noise, and ten times
that in a disaster. Taste and noise have mean 1. A loss sees each number as its place from 0 to 1.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deadheat.core.expressions import Expression
from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.runs import Status
from deadheat.core.space import Space
from deadheat.tuning.sampling import sample
from deadheat.tuning.task import Observation, Task

INSTANCES = 50
DISASTER = 10


def log_normal(sd):
    return lambda rng: math.exp(rng.gauss(-(sd**2) / 2, sd))


def exponential(rng):
    return rng.expovariate(1)


def pareto(shape):
    return lambda rng: rng.paretovariate(shape) * (shape - 1) / shape


@dataclass(frozen=True)
class Synthetic:
    """The least expected error is 1 + `least`. Instances' scales spread over `decades`."""

    space: Space
    loss: Callable
    noise: Callable
    risk: Callable = lambda x: 0
    least: float = 0
    taste: float = 0.15
    decades: float = 0.5
    unit = "regret, %"

    def training(self, seed, allowance):
        """A task on a fresh training set, and a function that makes a run of it."""
        rng = np.random.default_rng(seed)
        scales = (10 ** rng.uniform(0, self.decades, INSTANCES)).tolist()
        tastes = rng.normal(size=(INSTANCES, len(self.space.free))).tolist()

        def run(configuration, instance, run_seed, cap):
            point = self.space.encode(configuration)
            pull = [0 if math.isnan(place) else self.taste * (place - 0.5) for place in point]
            taste = sum(p * t - p * p / 2 for p, t in zip(pull, tastes[instance], strict=True))
            luck, x = random.Random(f"{point}{instance} {run_seed}"), self._places(configuration)
            error = (1 + self.loss(x)) * math.exp(taste) * self.noise(luck)
            error *= DISASTER if luck.random() < self.risk(x) else 1
            return Observation(scales[instance] * (1 + error / 100), 1, Status.OK)

        references = tuple(ReferenceCosts(scale) for scale in scales)
        return Task(self.space, (), references, allowance, seed, "relative", Statistic()), run

    def score(self, configuration):
        """Regret, in % of the way from the optimum to the median random configuration."""
        return 100 * self.excess(configuration) / self.median_excess

    def error(self, configuration):
        return 1 + self.least + self.excess(configuration)

    @cached_property
    def start(self):
        """A good configuration, as an author might find: by descent, free of noise."""
        rng = np.random.default_rng(0)
        best = min((sample(self.space, rng) for _ in range(1000)), key=self.excess)
        axes = len(self.space.free)
        for _ in range(300 * max(1, axes // 10)):
            point = np.nan_to_num(self.space.encode(best), nan=0.5)
            point[rng.integers(axes)] = rng.random()
            best = min(best, self.space.decode(point.tolist()), key=self.excess)
        return best

    def excess(self, configuration):
        x = self._places(configuration)
        return (1 + self.loss(x)) * (1 + (DISASTER - 1) * self.risk(x)) - 1 - self.least

    @cached_property
    def median_excess(self):
        rng = np.random.default_rng(0)
        return np.median([self.excess(sample(self.space, rng)) for _ in range(2000)])

    def _places(self, configuration):
        domains = self.space.by_name
        return {
            name: domains[name].domain.position_of(value, {})
            if isinstance(domains[name].domain, Range)
            else value
            for name, value in configuration.items()
        }


def numbers(names, when=None):
    """Reals, log reals and integers in turn."""
    kinds = Range(0, 1), Range(0.01, 100, log=True), Range(1, 200, integer=True)
    condition = when and Expression(when)
    return tuple(Parameter(n, kinds[i % 3], condition) for i, n in enumerate(names.split()))


def choice(name, values, when=None, ordered=False):
    return (Parameter(name, Choices(tuple(values), ordered), when and Expression(when)),)


def bowl(x, **centre):
    return sum((x[name] - place) ** 2 for name, place in centre.items())


def well(distance, width):
    """0 at the centre, and 1 far from it."""
    return 1 - math.exp(-distance / (2 * width**2))


def branches(x):
    shared = 2 * bowl(x, s=0.3, t=0.7)
    if x["method"] == "a":
        return shared + 0.25 + 0.6 * bowl(x, a1=0.5, a2=0.4)
    if x["method"] == "b":
        return shared + 1.5 * well(bowl(x, b1=0.8, b2=0.25, b3=0.6), 0.3)
    return shared + (0.6 + bowl(x, c1=0.2) if x["method"] == "c" else 1)


def two_basins(x):
    wide = 0.3 + 1.2 * bowl(x, a=0.3, b=0.3, c=0.35)
    narrow = 5 * bowl(x, a=0.8, b=0.8, c=0.75)
    return min(wide, narrow) + bowl(x, d=0.6, e=0.2)


def disasters(x):
    """Greed pays in the usual run, but from 0.6 on it risks a disaster, up to 8% of the time."""
    return 0.6 * (1 - x["greed"]) + 2 * bowl(x, a=0.3, b=0.65, c=0.5, d=0.8)


def inert(x):
    return 3 * bowl(x, x3=0.2, x8=0.75) + 1.5 * bowl(x, x13=0.6) + 0.3 * (x["k1"] != "b")


def heavy_tails(x):
    penalty = {"a": 0.3, "b": 0, "c": 0.15}[x["mode"]] + 0.08 * abs("abcde".index(x["level"]) - 4)
    return penalty + 3 * bowl(x, a=0.7, b=0.2) + 1.5 * bowl(x, c=0.45, d=0.9) + bowl(x, e=0.1) / 2


def nested(x):
    loss = 2 * bowl(x, alpha=0.25, beta=0.6) + 0.7 * bowl(x, rho=0.8)
    if x["colony"] == "rank":
        loss += 0.15 + bowl(x, ranks=0.3)
    elif x["colony"] == "greedy":
        loss += 2.5 * bowl(x, q=0.85)
    else:
        loss += 0.35
    if x["search"] == "none":
        return loss + 0.8
    loss += 1.5 * bowl(x, near=0.35)
    return loss + (0.2 if x["search"] == "shallow" else 2 * bowl(x, depth=0.7, width=0.2))


def cliff(x):
    """The best values lie on the brink."""
    reach = (x["a"] + x["b"]) / 2
    slope = 2 if reach > 0.7 else 1.5 * (0.7 - reach)
    return slope + (x["a"] - x["b"]) ** 2 + 1.5 * bowl(x, c=0.3, d=0.55, e=0.8) + bowl(x, f=0.4) / 2


def valley(x):
    across = (x["a"] - x["b"] - 0.2) ** 2 + (x["c"] + x["d"] - 0.8) ** 2
    return 4 * across + bowl(x, a=0.75, c=0.25) + 1.5 * bowl(x, e=0.5, f=0.15)


def switches(x):
    """Mostly choices, of which two pairs are good only together."""
    weights = {"k1": 0.4, "k2": 0.25, "k3": 0.15, "k4": 0.1}
    loss = sum(weight * (x[name] != "c") for name, weight in weights.items())
    loss += {"ab": 0, "ba": 0.15}.get(x["p1"] + x["p2"], 0.4)
    loss += {"bb": 0, "aa": 0.1}.get(x["q1"] + x["q2"], 0.25)
    return loss + 2 * bowl(x, a=0.3 if x["k1"] == "c" else 0.7, b=0.6)


def three_basins(x):
    basins = (
        0.4 + bowl(x, a=0.5, b=0.7, c=0.3, d=0.5),
        0.2 + 2 * bowl(x, a=0.8, b=0.3, c=0.7, d=0.7),
        3.5 * bowl(x, a=0.2, b=0.2, c=0.75, d=0.25),
    )
    return min(basins) + 1.5 * bowl(x, e=0.35, f=0.8)


def fragile(x):
    """Without the guard a run is usually better, but 6% of runs are disasters."""
    return 0.15 * (x["guard"] == "y") + 2 * bowl(x, a=0.6, b=0.3, c=0.75) + bowl(x, d=0.2, e=0.5)


def _space(*groups):
    return Space(sum(groups, ()))


def wide(count):
    """As in a large solver: half are choices, a quarter conditional, and few matter much."""
    rng = np.random.default_rng(count)
    half, quarter = count // 2, count // 4
    names = [f"x{i}" for i in range(count - half)]
    space = _space(
        *(choice(f"k{i}", "abcd"[: 2 + i % 3]) for i in range(half)),
        numbers(" ".join(names[quarter:])),
        *(numbers(name, f"k{i} != 'b'") for i, name in enumerate(names[:quarter])),
    )
    weights = dict(zip(space.by_name, (1 + rng.permutation(count)) ** -1.3, strict=True))
    centres = dict(zip(names, rng.uniform(0.1, 0.9, len(names)), strict=True))

    def loss(x):
        return sum(
            weights[name] * (4 * (value - centres[name]) ** 2 if name in centres else value != "a")
            for name, value in x.items()
        )

    return Synthetic(space, loss, log_normal(0.2))


DEVELOPMENT = {
    "branches": Synthetic(
        _space(
            choice("method", "abcd"),
            numbers("s t"),
            numbers("a1 a2", "method == 'a'"),
            numbers("b1 b2 b3", "method == 'b'"),
            numbers("c1", "method == 'c'"),
        ),
        branches,
        log_normal(0.2),
    ),
    "two-basins": Synthetic(_space(numbers("a b c d e")), two_basins, log_normal(0.2)),
    "disasters": Synthetic(
        _space(numbers("greed a b c d")),
        disasters,
        log_normal(0.15),
        risk=lambda x: 0.08 * min(1, max(0, x["greed"] - 0.6) / 0.2),
        least=0.24,
    ),
    "inert": Synthetic(
        _space(
            numbers(" ".join(f"x{i}" for i in range(16))),
            *(choice(f"k{i}", "abc") for i in range(4)),
        ),
        inert,
        log_normal(0.25),
    ),
    "heavy-tails": Synthetic(
        _space(numbers("a b c d e"), choice("mode", "abc"), choice("level", "abcde", ordered=True)),
        heavy_tails,
        pareto(2.2),
    ),
    "cliff": Synthetic(_space(numbers("a b c d e f")), cliff, log_normal(0.2)),
    "long-tail": Synthetic(_space(numbers("a b c d e f g")), valley, log_normal(0.8)),
    "wide-74": wide(74),
}
HELD_OUT = {
    "nested": Synthetic(
        _space(
            numbers("alpha beta rho"),
            choice("colony", ["plain", "elitist", "rank", "greedy"]),
            numbers("ranks", "colony == 'rank'"),
            numbers("q", "colony == 'greedy'"),
            choice("search", ["none", "shallow", "deep"]),
            numbers("near", "search != 'none'"),
            numbers("depth width", "search == 'deep'"),
        ),
        nested,
        log_normal(0.25),
    ),
    "scales": Synthetic(
        _space(numbers("a b c d e f g")), valley, log_normal(0.25), taste=0.4, decades=6
    ),
    "switches": Synthetic(
        _space(
            *(choice(f"k{i}", "abcd") for i in range(1, 5)),
            *(choice(name, "ab") for name in ("p1", "p2", "q1", "q2")),
            numbers("a b"),
        ),
        switches,
        log_normal(0.2),
    ),
    "three-basins": Synthetic(_space(numbers("a b c d e f")), three_basins, pareto(5)),
    "fragile": Synthetic(
        _space(numbers("a b c d e"), choice("guard", "yn")),
        fragile,
        log_normal(0.2),
        risk=lambda x: 0.06 * (x["guard"] == "n"),
        least=0.15,
    ),
    "exponential": Synthetic(_space(numbers("a b c d e f")), three_basins, exponential),
    "wide-323": wide(323),
}
