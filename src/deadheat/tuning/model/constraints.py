"""A space's conditions and forbidden rules, checked on many points at once."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from deadheat.core.expressions import Expression
from deadheat.core.space import Space
from deadheat.stats.errors import Floats


class Constraint:
    """The conditions and rules that the same few parameters decide.

    Decoding is slow, so only that part of the space is decoded, once for each distinct setting.
    """

    def __init__(
        self, space: Space, deciding: frozenset[str], names: list[str], rules: list[Expression]
    ) -> None:
        parameters = (each for each in space.parameters if each.name in {*deciding, *names})
        self.part = Space(tuple(parameters), tuple(rules))
        axes = {parameter.name: axis for axis, parameter in enumerate(space.free)}
        self.axes = [axes[parameter.name] for parameter in self.part.free]
        self.deciding = [axes[each.name] for each in self.part.free if each.name in deciding]

    def apply(
        self, points: Floats, is_allowed: NDArray[np.bool_], is_inactive: NDArray[np.bool_]
    ) -> None:
        """Marks the points that it forbids, and the parameters that it leaves inactive."""
        rows, settings = np.arange(len(points))[:1], np.zeros(len(points), dtype=np.intp)
        for axis in self.deciding:
            codes = 2 * settings + points[:, axis]  # a place is from 0 to 1
            _, rows, settings = np.unique(codes, return_index=True, return_inverse=True)
        found = [self.part.decode(point) for point in points[rows][:, self.axes].tolist()]
        is_allowed &= np.array([each is not None for each in found], dtype=bool)[settings]
        absent = [[p.name not in (each or {}) for p in self.part.free] for each in found]
        shape = len(rows), len(self.axes)
        is_inactive[:, self.axes] |= np.array(absent, dtype=bool).reshape(shape)[settings]


def constraints_of(space: Space) -> list[Constraint]:
    def with_ancestors(names: Iterable[str]) -> frozenset[str]:
        parents = (with_ancestors(space.by_name[name].parents) for name in names)
        return frozenset(names).union(*parents)

    groups: dict[frozenset[str], tuple[list[str], list[Expression]]] = defaultdict(lambda: ([], []))
    for parameter in space.parameters:
        if parameter.parents:
            groups[with_ancestors(parameter.parents)][0].append(parameter.name)
    for rule in space.forbidden:
        groups[with_ancestors(rule.names)][1].append(rule)
    return [Constraint(space, deciding, *group) for deciding, group in groups.items()]
