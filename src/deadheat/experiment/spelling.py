"""Spaces and domains as the text that cache keys hold. It must never change for a given space."""

from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.space import Space


def spell_space(space: Space) -> str:
    parameters = _tuple([_parameter(each) for each in space.parameters])
    return f"Space(parameters={parameters}, forbidden={_tuple(list(map(_term, space.forbidden)))})"


def spell_domain(domain: Range | Choices) -> str:
    if isinstance(domain, Choices):
        listed = f"values={domain.values!r}, ordered={domain.ordered}"
        return f"Choices({listed}, spellings={domain.spellings!r})"
    ends = f"low={_term(domain.low)}, high={_term(domain.high)}"
    return f"Range({ends}, integer={domain.integer}, log={domain.log}, digits={domain.digits})"


def _parameter(parameter: Parameter) -> str:
    named = f"name={parameter.name!r}, domain={spell_domain(parameter.domain)}"
    return f"Parameter({named}, when={_term(parameter.when)}, switch={parameter.switch!r})"


def _term(term: Expression | float | None) -> str:
    return f"Expression(text={term.text!r})" if isinstance(term, Expression) else repr(term)


def _tuple(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
