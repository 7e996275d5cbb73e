"""The configurations that an algorithm may take, as a map from the unit cube."""

import graphlib
import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.expressions import Expression, Values
from deadheat.core.parameters import Choices, Parameter
from deadheat.core.runs import Configuration


@dataclass(frozen=True)
class Space:
    """An algorithm's parameters, with the combinations of values that are forbidden."""

    parameters: tuple[Parameter, ...] = ()
    forbidden: tuple[Expression, ...] = ()

    def __post_init__(self) -> None:
        uses = [(parameter.name, parameter.parents) for parameter in self.parameters]
        uses += [(f"forbidden {rule.text!r}", rule.names) for rule in self.forbidden]
        for user, names in uses:
            for name in names:
                if name not in self.by_name:
                    raise DeadheatError(
                        f"{user} refers to {name!r}, which is no parameter. "
                        f"{suggest(name, self.by_name)} Text needs quotes."
                    )
        try:
            self.parents_first  # noqa: B018
        except graphlib.CycleError as cycle:
            raise DeadheatError(
                f"the conditions form a cycle: {' -> '.join(cycle.args[1])}. Remove one of them."
            ) from None

    @cached_property
    def by_name(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.parameters}

    @cached_property
    def free(self) -> tuple[Parameter, ...]:
        """The parameters with more than one value: the axes of the unit cube."""
        return tuple(parameter for parameter in self.parameters if not parameter.fixed)

    @cached_property
    def parents_first(self) -> tuple[tuple[Parameter, int | None], ...]:
        """Each parameter with its axis, after those that it depends on."""
        axes = {parameter.name: axis for axis, parameter in enumerate(self.free)}
        graph = {parameter.name: parameter.parents for parameter in self.parameters}
        order = graphlib.TopologicalSorter(graph).static_order()
        return tuple((self.by_name[name], axes.get(name)) for name in order)

    def decode(self, point: Sequence[float]) -> Configuration | None:
        """The configuration at a point of the unit cube, or None where it is forbidden."""
        values: Configuration = {}
        for parameter, axis in self.parents_first:
            if parameter.is_active(values):
                value = parameter.domain.value_at(0.5 if axis is None else point[axis], values)
                if value is None:
                    return None
                values[parameter.name] = value
        return None if any(rule.holds(values) for rule in self.forbidden) else values

    def encode(self, configuration: Configuration) -> list[float]:
        """The point of a configuration, with NaN for each inactive parameter."""
        return [
            parameter.domain.position_of(configuration[parameter.name], configuration)
            if parameter.name in configuration
            else math.nan
            for parameter in self.free
        ]

    def complete(self, given: Values, defaults: Values | None = None) -> Configuration:
        """`given` as a checked configuration, its gaps filled by fixed values and `defaults`."""
        for name in given:
            if name not in self.by_name:
                raise DeadheatError(f"{name!r} is no parameter. {suggest(name, self.by_name)}")
        values: Configuration = {}
        for parameter, _ in self.parents_first:
            if not parameter.is_active(values):
                continue
            name, domain = parameter.name, parameter.domain
            default = (
                domain.value_at(0.5, values) if parameter.fixed else (defaults or {}).get(name)
            )
            value = given.get(name, default)
            if value is None:
                raise DeadheatError(f"{name} has no value. Give it {domain}.")
            if not domain.contains(value, values):
                raise DeadheatError(f"{name} is {value!r}, but it must be {domain}.")
            if isinstance(domain, Choices):
                values[name] = domain.values[domain.values.index(value)]
            else:
                values[name] = int(value) if domain.integer else float(value)
        for rule in self.forbidden:
            if rule.holds(values):
                raise DeadheatError(f"{values} is forbidden by {rule.text!r}. Change either.")
        return values

    def arguments(self, configuration: Configuration) -> list[str]:
        """The active parameters as words of a command line, in the order they were declared."""
        words: list[str] = []
        for parameter in self.parameters:
            if parameter.name in configuration:
                text = parameter.spell(configuration[parameter.name])
                if parameter.switch is None:
                    words += [f"--{parameter.name}", text]
                else:
                    words += _split(parameter.switch + text)
        return words


def varied(space: Space, usual: Configuration, changes: Configuration) -> Configuration:
    """`usual` with `changes`. A parameter that they switch on takes the middle of its range."""
    known = usual | changes
    values: Configuration = {}
    for parameter, _ in space.parents_first:
        if parameter.is_active(values):
            value = known.get(parameter.name, parameter.domain.value_at(0.5, values))
            if value is None:
                raise DeadheatError(f"with {values}, the range of {parameter.name} is empty.")
            values[parameter.name] = value
    if inactive := changes.keys() - values.keys():
        raise DeadheatError(f"with {values}, {min(inactive)} is inactive.")
    return space.complete(values)


def _split(text: str) -> list[str]:
    """As a shell would. shlex alone costs a tenth of all that deadheat spends on a run."""
    return shlex.split(text) if "'" in text or '"' in text or "\\" in text else text.split()
