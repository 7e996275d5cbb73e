"""The stage that generates a stream's first instances. Those that an earlier job wrote are kept."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.files import replacing, sha256_of
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Value
from deadheat.core.seeds import derive_seed
from deadheat.core.used_files import observing, take_files_of
from deadheat.experiment.instances import Instance, Stream
from deadheat.planning.specs import Context, InstancesSpec, Job
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.lookup import find_problem
from deadheat.store.code_versions import CodeWatch
from deadheat.store.layout import read_cached, write_json


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, InstancesSpec)
    with located(f"classes.{spec.subject}"):
        generator = Generator(spec.drawn.stream, spec.context)
        instances = [generator.draw(number + 1) for number in spec.drawn.positions]
    first = {each.content: each for each in reversed(instances)}
    listing = [
        replace(each, path=Path(each.path).name).to_json() if first[each.content] is each else None
        for each in instances
    ]
    write_json(spec.drawn.listing, listing)
    return [spec.drawn.listing, *(Path(each.path) for each in instances)]


class Generator:
    """Writes a stream's instances into the cache, unless they are there already."""

    def __init__(self, stream: Stream, context: Context) -> None:
        self._stream, self._rules = stream, context.rules
        self._folder = context.layout.generated(stream.digest).absolute()
        self._watches = [
            (context.rules.problem, CodeWatch(context.problem_code, context.layout)),
            (stream.generator, CodeWatch(stream.code, context.layout)),
        ]
        self._problem = find_problem(context.rules.problem)

    def draw(self, number: int) -> Instance:
        name = f"{self._stream.name}-{number:03}"
        path, note = self._folder / f"{name}{self._stream.suffix}", self._folder / f".{name}.json"
        known = read_cached(note)
        if not (known and path.exists() and sha256_of(path) == known["sha256"]):
            known = {"optimum": self._write(number, path), "sha256": sha256_of(path)}
        instance = Instance.examine(name, path, self._problem, self._rules.sign)
        for owner, watch in self._watches:
            watch.note(take_files_of(owner) if isinstance(owner, Plugin) else ())
        write_json(note, known)
        settings = self._settings(self._rng(number)).items()
        numbers = {key: value for key, value in settings if isinstance(value, int | float)}
        instance = replace(instance, features=numbers | instance.features)
        if known["optimum"] is None:
            return instance
        planted = replace(instance.reference_costs, reference=known["optimum"], proven=True)
        return replace(instance, reference_costs=planted)

    def _rng(self, number: int) -> np.random.Generator:
        return np.random.default_rng([derive_seed(self._stream.seed, self._stream.name), number])

    def _settings(self, rng: np.random.Generator) -> dict[str, Value | None]:
        domains = sorted(self._stream.settings.items())
        return {key: domain.value_at(rng.random(), {}) for key, domain in domains}

    def _write(self, number: int, path: Path) -> float | None:
        """Returns the optimum, as a cost to minimise, if the generator knows it."""
        generator, rng = self._stream.generator, self._rng(number)
        settings = self._settings(rng)
        with replacing(path) as temporary:
            if isinstance(generator, Plugin):
                with observing(generator), generator.blamed("the generator failed"):
                    returned = generator.load()(temporary, rng, **settings)
                    # `return path.write_text(...)` is an easy slip, so only a named optimum counts.
                    optimum = float(returned["optimum"]) if isinstance(returned, dict) else None
            else:
                built_in = PROBLEMS[str(self._rules.problem)].generators[generator]
                optimum = built_in(temporary, rng, **settings)
            if not temporary.is_file():
                raise DeadheatError(
                    "the generator wrote no file. Make it write to the path it is given."
                )
        return None if optimum is None else self._rules.sign * float(optimum)
