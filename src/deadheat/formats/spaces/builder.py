"""A space and its defaults, put together from the statements of a file."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.expressions import Expression, read_value, write_name
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.runs import Configuration, Value
from deadheat.core.space import Space

MAX_PARAMETERS = 1000

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class SpaceWithDefaults(NamedTuple):
    """A space, and the default of each parameter that has one, active or not."""

    space: Space
    defaults: Configuration


class SpaceBuilder:
    """Takes the parameters first, and then the conditions and forbidden rules over them."""

    def __init__(self) -> None:
        self.domains: dict[str, Range | Choices] = {}
        self._defaults: Configuration = {}
        self._conditions: dict[str, dict[str, None]] = {}
        self._forbidden: list[Expression] = []

    def add(self, name: str, domain: Range | Choices, default: Value) -> None:
        if name in self.domains:
            raise DeadheatError(f"{name} is defined twice. Rename one.")
        if len(self.domains) == MAX_PARAMETERS:
            raise DeadheatError(f"a space may have {MAX_PARAMETERS} parameters at most.")
        self.domains[name] = domain
        self._defaults[name] = self._value(name, default)

    def activate(self, name: str, condition: str) -> None:
        """A parameter with several conditions needs them all."""
        self._domain(name)
        self._conditions.setdefault(name, {})[Expression(condition).text] = None

    def forbid(self, rule: str) -> None:
        self._forbidden.append(Expression(rule))

    def among(self, name: str, given: Sequence[Value]) -> str:
        """The expression that a parameter has one of these values."""
        domain, values = self._domain(name), [self._value(name, each) for each in given]
        test = f"== {values[0]!r}" if len(values) == 1 else f"in {values!r}"
        expression = Expression(f"{write_name(name)} {test}")
        for other in domain.values if isinstance(domain, Choices) else ():
            if other not in values and expression.holds({name: other}):
                raise DeadheatError(
                    f"a condition cannot tell {name}'s value {other} from another that is equal "
                    "as a number. Spell one of them differently."
                )
        return expression.text

    def compare(self, name: str, sign: str, given: Value) -> str:
        """The expression that compares a parameter with a value. Levels go by their order."""
        if sign in ("==", "!="):
            return ("not " if sign == "!=" else "") + self.among(name, [given])
        if isinstance(domain := self._domain(name), Range):
            return f"{write_name(name)} {sign} {as_number(given)!r}"
        if not domain.ordered:
            raise DeadheatError(f"{name}'s values have no order for {sign}. Make it ordinal.")
        place = domain.values.index(self._value(name, given))
        return self.among(name, [v for i, v in enumerate(domain.values) if _ORDERS[sign](i, place)])

    def relate(self, left: str, sign: str, right: str) -> str:
        """The expression that compares the values of two parameters."""
        for name in left, right:
            domain = self._domain(name)
            for value in domain.values if isinstance(domain, Choices) and sign in _ORDERS else ():
                as_number(value)
        return f"{write_name(left)} {sign} {write_name(right)}"

    def build(self) -> SpaceWithDefaults:
        if not self.domains:
            raise DeadheatError("there is no parameter in it. Add one.")
        parameters = (Parameter(name, own, self._when(name)) for name, own in self.domains.items())
        space = Space(tuple(parameters), tuple(self._forbidden))
        active = Space(space.parameters).complete({}, self._defaults)
        for rule in space.forbidden:
            if rule.holds(active):
                raise DeadheatError(f"the defaults are forbidden by {rule.text!r}. Change either.")
        return SpaceWithDefaults(space, self._defaults)

    def _when(self, name: str) -> Expression | None:
        conditions = list(self._conditions.get(name, ()))
        return Expression(join("and", conditions)) if conditions else None

    def _domain(self, name: str) -> Range | Choices:
        if name not in self.domains:
            raise DeadheatError(f"{name!r} is no parameter. {suggest(name, self.domains)}")
        return self.domains[name]

    def _value(self, name: str, given: Value) -> Value:
        domain = self._domain(name)
        if isinstance(domain, Choices) and given in domain.spellings:
            return domain.values[domain.spellings.index(str(given))]
        value = read_value(given) if isinstance(given, str) else given
        if not domain.contains(value, {}):
            raise DeadheatError(f"{name} is {domain}, so it cannot be {given!r}. Change either.")
        return value


def join(word: str, expressions: Sequence[str]) -> str:
    if len(expressions) == 1:
        return expressions[0]
    return f" {word} ".join(f"({each})" for each in expressions)


def as_number(given: object) -> float:
    value = read_value(given.strip()) if isinstance(given, str) else given
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise DeadheatError(f"{given!r} is no number. Write one such as 0.5 or 1e-3.")
    return value
