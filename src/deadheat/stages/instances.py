"""Generate a stream's first instances. Those that an earlier job wrote are kept."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.files import replacing
from deadheat.core.plugins import Plugin
from deadheat.core.seeds import derive_seed
from deadheat.experiment.instances import Instance, Stream
from deadheat.experiment.sources import Guard
from deadheat.planning.specs import InstancesSpec
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.lookup import find_problem
from deadheat.running.contract import Rules
from deadheat.store.layout import Layout, read_json, write_json


def run(spec: InstancesSpec, threads: int) -> None:
    stream = spec.drawn.stream
    Guard().check(stream.sources.files)
    problem = find_problem(spec.rules.problem)
    listing, seen = [], set()
    with located(spec.subject):
        for number in spec.drawn.positions:
            instance = draw(stream, number + 1, spec.rules, problem, spec.layout)
            listing.append(None if instance.content in seen else instance.to_json())
            seen.add(instance.content)
    write_json(spec.output, listing)


def draw(stream: Stream, number: int, rules: Rules, problem: Any, layout: Layout) -> Instance:
    """Its path is relative to the cache, which may be moved."""
    name = f"{stream.name}-{number:03}"
    path = layout.generated(stream.digest) / f"{name}{stream.suffix}"
    facts = path.with_name(f".{name}.json")
    if facts.exists() and path.exists():
        return Instance.from_json(read_json(facts))
    rng = np.random.default_rng([derive_seed(stream.seed, stream.name), number])
    settings = {
        key: each.value_at(rng.random(), {}) for key, each in sorted(stream.settings.items())
    }
    with replacing(path) as temporary:
        optimum = _generator(stream, rules)(temporary, rng, **settings)
        if not temporary.is_file():
            raise DeadheatError(
                "the generator wrote no file. Make it write to the path it is given."
            )
    instance = Instance.examine(name, path, problem, rules.sign)
    reference_costs = instance.reference_costs
    if optimum is not None:
        reference_costs = replace(
            reference_costs, reference=rules.sign * float(optimum), proven=True
        )
    instance = replace(
        instance, path=str(path.relative_to(layout.cache)), reference_costs=reference_costs
    )
    write_json(facts, instance.to_json())
    return instance


def _generator(stream: Stream, rules: Rules) -> Callable[..., float | None]:
    if not isinstance(plugin := stream.generator, Plugin):
        return PROBLEMS[str(rules.problem)].generators[plugin]

    def generate(path: Path, rng: np.random.Generator, **settings: object) -> float | None:
        # `return path.write_text(...)` is an easy slip, so only a named optimum counts.
        with plugin.blamed("the generator failed"):
            returned = plugin.load()(path, rng, **settings)
            return float(returned["optimum"]) if isinstance(returned, dict) else None

    return generate
