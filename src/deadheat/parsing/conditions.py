"""Refusing a condition that compares a parameter with a value that is none of its choices."""

from collections.abc import Sequence

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices
from deadheat.core.space import Space

_EQUALS = Expression("choice == constant")


def check_constants(condition: Expression, spaces: Sequence[Space]) -> None:
    """Refuse a constant that is a choice in none of `spaces`, so that narrowing does no harm."""
    for name, constant in condition.matched_constants():
        domains = [space.by_name[name].domain for space in spaces if name in space.by_name]
        listed = [domain for domain in domains if isinstance(domain, Choices)]
        choices = list(dict.fromkeys(value for domain in listed for value in domain.values))
        is_possible = any(_EQUALS.holds({"choice": each, "constant": constant}) for each in choices)
        if len(listed) == len(domains) and not is_possible:
            raise DeadheatError(
                f"{condition.text!r} compares {name} with {constant!r}, which it never is. "
                f"{suggest(str(constant), map(str, choices))}"
            )
