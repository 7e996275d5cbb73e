"""An algorithm's parameter studies, from its entry."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.core.parameters import Choices, Parameter
from deadheat.core.provenance import StudyDescription
from deadheat.core.runs import Configuration, Value
from deadheat.core.seeds import derive_seed
from deadheat.core.space import Space, varied
from deadheat.experiment.model import Algorithm, Setting, Study
from deadheat.parsing.scalars import Typed
from deadheat.parsing.schema import AlgorithmEntry, SweepEntry
from deadheat.resolving.spaces import as_values
from deadheat.tuning.ablation import most_steps
from deadheat.tuning.sampling import fill_at_random, sample

_PROBES = 200


def build_studies(algorithm: Algorithm, entry: AlgorithmEntry, seed: int) -> Iterator[Study]:
    if entry.sweep:
        with located(Key("sweep")):
            yield _sweep(algorithm, entry.sweep)
    if entry.robustness:
        with located(Key("robustness")):
            yield _robustness(algorithm, entry.robustness.configurations, seed)
    if entry.ablation:
        with located(Key("ablation")):
            yield _ablation(algorithm)


def _ablation(algorithm: Algorithm) -> Study:
    if algorithm.tuner is None:
        raise DeadheatError("the algorithm is not tuned. Give it a space to tune, or remove this.")
    if not algorithm.start:
        raise DeadheatError("its path leads from the start, but there is none. Add `start`.")
    steps = tuple(map(str, range(most_steps(algorithm.space) + 1)))
    return Study(StudyDescription("ablation", algorithm.name, steps), algorithm, ())


def _robustness(algorithm: Algorithm, size: int, seed: int) -> Study:
    if not algorithm.space.free:
        raise DeadheatError("there is no space to sample from. Give it one, or remove this key.")
    rng = np.random.default_rng(derive_seed(seed, "robustness"))
    sampled = fill_at_random(algorithm.space, (), size, rng)
    numbers = tuple(str(place + 1) for place in range(len(sampled)))
    settings = tuple(Setting(each, None) for each in sampled)
    return Study(StudyDescription("robustness", algorithm.name, numbers), algorithm, settings)


def _sweep(algorithm: Algorithm, entry: SweepEntry) -> Study:
    retuned = entry.others == "retuned"
    with located(Key("parameter")):
        parameter = _swept(algorithm, entry.parameter)
    with located(Key("others")):
        if retuned:
            _check_can_be_retuned(algorithm, parameter)
    with located(Key("values")):
        values = _values(entry.values, parameter, algorithm)
        settings = tuple(_setting(algorithm, parameter, value, retuned) for value in values)
    spelled = tuple(map(parameter.spell, values))
    description = StudyDescription(
        "sweep", algorithm.name, spelled, parameter.name, parameter.domain.scale, retuned
    )
    return Study(description, algorithm, settings)


def _swept(algorithm: Algorithm, name: str) -> Parameter:
    space = algorithm.space
    if (parameter := space.by_name.get(name)) is None:
        raise DeadheatError(f"there is no parameter {name!r}. {suggest(name, space.by_name)}")
    if parameter.fixed:
        raise DeadheatError(f"{name} is fixed. Give it a range or choices under `space`.")
    possible = _probes(algorithm) if algorithm.tuner else algorithm.start[:1]
    if any(name not in configuration for configuration in possible):
        raise DeadheatError(
            f"{name} may be inactive, and a sweep would then show nothing. Under `fixed`, give "
            f"{', '.join(parameter.parents)} a value that makes it active."
        )
    return parameter


def _probes(algorithm: Algorithm) -> Iterator[Configuration]:
    """Configurations that a tuning might choose."""
    yield from algorithm.start
    rng = np.random.default_rng(0)
    for _ in range(_PROBES):
        yield sample(algorithm.space, rng)


def _check_can_be_retuned(algorithm: Algorithm, parameter: Parameter) -> None:
    if algorithm.tuner is None:
        raise DeadheatError("the algorithm is not tuned. Give it a tuner, or write `fixed`.")
    if parameter.bounded_by:
        raise DeadheatError(
            f"the range of {parameter.name} depends on {', '.join(parameter.bounded_by)}, which "
            "a new tuning could move. Write `fixed`, or state the bound under `forbidden`."
        )


def _values(written: list[Typed], parameter: Parameter, algorithm: Algorithm) -> list[Value]:
    """In the order of the parameter's axis."""
    name, domain = parameter.name, parameter.domain
    values: list[Value] = []
    for typed in written:
        value = as_values({name: typed}, algorithm.space)[name]
        if not any(domain.contains(value, others) for others in _probes(algorithm)):
            raise DeadheatError(
                f"{name} is {domain}, so it cannot be {typed.text}. "
                "Leave that out, or widen `space`."
            )
        if value in values:
            raise DeadheatError(f"the value {typed.text} is listed twice. Remove one.")
        values.append(value)
    if isinstance(domain, Choices):
        return [value for value in domain.values if value in values]
    return sorted(map(int if domain.integer else float, values))


def _setting(algorithm: Algorithm, parameter: Parameter, value: Value, retuned: bool) -> Setting:
    changes, spelled = {parameter.name: value}, parameter.spell(value)
    held = replace(parameter, domain=Choices((value,), spellings=(spelled,)))
    parameters = tuple(held if each is parameter else each for each in algorithm.space.parameters)
    space = Space(parameters, algorithm.space.forbidden)
    with located(f"at {parameter.name} = {spelled}"):
        if algorithm.tuner is None:
            varied(algorithm.space, algorithm.start[0], changes)
        else:
            sample(space, np.random.default_rng(0))
    if not space.free:
        return Setting(changes, None)
    if not retuned:
        return Setting(changes, algorithm)
    start = []
    for configuration in algorithm.start:
        with suppress(DeadheatError):  # it is forbidden with this value
            if (changed := varied(space, configuration, changes)) not in start:
                start.append(changed)
    name = f"{algorithm.name} with {parameter.name} = {spelled}"
    return Setting(changes, replace(algorithm, name=name, space=space, start=tuple(start)))
