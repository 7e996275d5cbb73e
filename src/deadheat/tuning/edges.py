"""Which of a configuration's values lie at the edge of their range."""

from deadheat.core.parameters import Choices, Parameter
from deadheat.core.runs import Configuration
from deadheat.core.space import Space

_EDGE = 0.02


def at_edge(space: Space, configuration: Configuration) -> tuple[str, ...]:
    return tuple(each.name for each in space.free if _is_at_edge(each, configuration))


def _is_at_edge(parameter: Parameter, configuration: Configuration) -> bool:
    """Whether a wider range might hold a better value. With two values, both are ends."""
    if parameter.name not in configuration:
        return False
    value, domain = configuration[parameter.name], parameter.domain
    if isinstance(domain, Choices):
        return domain.ordered and len(domain.values) > 2 and value not in domain.values[1:-1]
    low, high = domain.bounds(configuration) or (0, 0)
    if high - low <= (1 if domain.integer else 0):
        return False
    return value in (low, high) or abs(domain.position_of(value, configuration) - 0.5) > 0.5 - _EDGE
