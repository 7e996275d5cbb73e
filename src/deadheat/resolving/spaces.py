"""An algorithm's space and starting configurations, from its entry."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.core.expressions import Expression, read_value
from deadheat.core.parameters import Choices, Parameter, Range, Steps
from deadheat.core.runs import Configuration, Value
from deadheat.core.space import Space
from deadheat.formats.irace.configurations import read_configurations
from deadheat.formats.irace.forbidden import read_forbidden
from deadheat.formats.spaces.builder import MAX_PARAMETERS, SpaceWithDefaults
from deadheat.formats.spaces.read import read_space
from deadheat.parsing.conditions import check_constants
from deadheat.parsing.scalars import Typed
from deadheat.parsing.schema import AlgorithmEntry, ParameterEntry
from deadheat.resolving.context import Folder
from deadheat.solvers.catalog import BuiltIn


def build_space(
    entry: AlgorithmEntry, built_in: BuiltIn | None, folder: Folder
) -> SpaceWithDefaults:
    base, defaults = (built_in.space, built_in.defaults) if built_in else (Space(), {})
    if isinstance(entry.space, str):
        with located(Key("space")):
            if built_in:
                raise DeadheatError("a built-in solver has its own space. Narrow it by name here.")
            base, defaults = read_space(folder.locate(entry.space))
    parameters = dict(base.by_name)
    for name, given in {} if isinstance(entry.space, str) else entry.space.items():
        with located(Key(f"space.{name}")):
            if name in entry.fixed:
                raise DeadheatError("it is under `fixed` too. Remove one.")
            domain = build_domain(
                given, base.by_name[name].domain if name in base.by_name else None
            )
            when = Expression(given.when) if given.when else None
            parameters[name] = _narrowed(Parameter(name, domain, when), base, built_in)
    for name, (text, value) in entry.fixed.items():
        with located(Key(f"fixed.{name}")):
            fixed = Parameter(name, Choices((value,), spellings=(text,)))
            parameters[name] = _narrowed(fixed, base, built_in)
    if len(parameters) > MAX_PARAMETERS:
        raise DeadheatError(f"a space may have {MAX_PARAMETERS} parameters at most.")
    with located(Key("forbidden")):
        if isinstance(entry.forbidden, str):
            forbidden = read_forbidden(folder.locate(entry.forbidden))
        else:
            forbidden = tuple(map(Expression, entry.forbidden))
    with located(Key("space")):
        rounded = tuple(_rounded(parameter, entry.digits) for parameter in parameters.values())
        space = Space(rounded, base.forbidden + forbidden)
    for key, condition in _typed_conditions(entry):
        with located(Key(key)):
            check_constants(Expression(condition), (base, space))
    return SpaceWithDefaults(space, defaults)


def _typed_conditions(entry: AlgorithmEntry) -> Iterator[tuple[str, str]]:
    """The conditions in the entry, by key. Those of irace's files run as irace runs them."""
    if not isinstance(entry.space, str):
        yield from ((f"space.{name}.when", p.when) for name, p in entry.space.items() if p.when)
    if not isinstance(entry.forbidden, str):
        yield from (("forbidden", rule) for rule in entry.forbidden)


def build_domain(entry: ParameterEntry, usual: Range | Choices | None = None) -> Range | Choices:
    """An entry's domain. A range that narrows a built-in one keeps its scale and its integers."""
    if sum(given is not None for given in (entry.range, entry.choices, entry.levels)) != 1:
        raise DeadheatError("give it exactly one of range, choices and levels.")
    if entry.range is None:
        if entry.integer is not None or entry.log is not None or entry.step is not None:
            raise DeadheatError("`integer`, `log` and `step` go with a range only. Remove them.")
        listed = entry.choices or entry.levels or []
        values, texts = tuple(v.value for v in listed), tuple(v.text for v in listed)
        return Choices(values, entry.levels is not None, texts)
    integer, log = (usual.integer, usual.log) if isinstance(usual, Range) else (False, False)
    whole = Range(
        _bound(entry.range[0]),
        _bound(entry.range[1]),
        integer=integer if entry.integer is None else entry.integer,
        log=(log and entry.step is None) if entry.log is None else entry.log,
    )
    return whole if entry.step is None else Steps.over(whole, entry.step)


def build_start(
    entry: AlgorithmEntry, space: Space, defaults: Configuration, folder: Folder
) -> tuple[Configuration, ...]:
    """The user's configurations, then the defaults if the space still holds them."""
    start: list[Configuration] = []
    if isinstance(entry.start, str):
        with located(Key("start")):
            start += read_configurations(folder.locate(entry.start), space)
    for number, given in enumerate([] if isinstance(entry.start, str) else entry.start, 1):
        with located(Key(f"start[{number}]")):
            start.append(space.complete(as_values(given, space), defaults))
    if defaults or not space.free:
        with suppress(DeadheatError):
            start.append(space.complete({}, defaults))
    return tuple(each for place, each in enumerate(start) if each not in start[:place])


def as_values(given: Mapping[str, Typed], space: Space) -> dict[str, Value]:
    """The values that were typed. Quotes do not matter to a choice, or to a number of a range."""
    values = {}
    for name, (text, value) in given.items():
        domain = space.by_name[name].domain if name in space.by_name else None
        if isinstance(domain, Choices) and text in domain.spellings:
            value = domain.values[domain.spellings.index(text)]
        elif isinstance(domain, Range):
            value = read_value(text)
        values[name] = value
    return values


def _bound(typed: Typed) -> float | Expression:
    value = read_value(typed.text)
    if isinstance(value, str | bool):
        if not (expression := Expression(typed.text)).names:
            raise DeadheatError(f"{typed.text!r} is no number. Write one such as 0.5 or 1e-3.")
        return expression
    return value


def _narrowed(given: Parameter, base: Space, built_in: BuiltIn | None) -> Parameter:
    if (usual := base.by_name.get(given.name)) is None:
        if built_in:
            raise DeadheatError(
                f"{built_in.name} has no such parameter. {suggest(given.name, base.by_name)}"
            )
        return given
    if built_in and not _lies_within(given.domain, usual.domain):
        raise DeadheatError(f"it is {given.domain}, but {built_in.name} takes {usual.domain}.")
    return replace(usual, domain=given.domain, when=given.when or usual.when)


def _lies_within(inner: Range | Choices, outer: Range | Choices) -> bool:
    if isinstance(inner, Choices):
        return all(outer.contains(value, {}) for value in inner.values)
    if isinstance(outer, Choices) or (outer.integer and not inner.integer):
        return False
    ends = inner.low, inner.high
    return all(not isinstance(end, Expression) and outer.contains(end, {}) for end in ends)


def _rounded(parameter: Parameter, digits: int | None) -> Parameter:
    if digits is None or not isinstance(parameter.domain, Range):
        return parameter
    return replace(parameter, domain=replace(parameter.domain, digits=digits))
