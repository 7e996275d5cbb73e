"""Refusing a condition that compares a parameter with a value that is none of its choices."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices
from deadheat.core.runs import Value
from deadheat.core.space import Space

_STRING_OR_WORD = re.compile(r""""[^"]*"|'[^']*'|[\w.]+(\s*\()?""")
_EQUALS = Expression("choice == constant")


def check_constants(condition: Expression, spaces: Sequence[Space]) -> None:
    """A parameter has the choices that any of `spaces` gives it, so narrowing does no harm."""
    for name, constant in _comparisons(condition):
        domains = [space.by_name[name].domain for space in spaces if name in space.by_name]
        listed = [domain for domain in domains if isinstance(domain, Choices)]
        choices = list(dict.fromkeys(value for domain in listed for value in domain.values))
        is_possible = any(_EQUALS.holds({"choice": each, "constant": constant}) for each in choices)
        if len(listed) == len(domains) and not is_possible:
            raise DeadheatError(
                f"{condition.text!r} compares {name} with {constant!r}, which it never is. "
                f"{suggest(str(constant), map(str, choices))}"
            )


def _comparisons(condition: Expression) -> Iterator[tuple[str, Value]]:
    """Each parameter and constant that meet at ==, !=, `in` or `not in`."""
    aliases = {name: f"_{place}" for place, name in enumerate(condition.names)}
    names = {alias: name for name, alias in aliases.items()}
    text = _STRING_OR_WORD.sub(lambda word: aliases.get(word[0], word[0]), condition.text)
    for node in ast.walk(ast.parse(" ".join(text.splitlines()).strip(), mode="eval")):
        if not isinstance(node, ast.Compare):
            continue
        for sign, sides in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            if isinstance(sign, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                for one, other in (sides, sides[::-1]):
                    if isinstance(one, ast.Name) and one.id in names:
                        yield from ((names[one.id], each) for each in _constants(other))


def _constants(node: ast.expr) -> Iterator[Value]:
    for item in node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]:
        written = Expression(ast.unparse(item))
        if not written.names and isinstance(value := written.evaluate({}), str | int | float):
            yield value
