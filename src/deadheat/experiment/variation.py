"""A configuration with some of its values replaced."""

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Configuration
from deadheat.core.space import Space


def varied(space: Space, usual: Configuration, changes: Configuration) -> Configuration:
    """A parameter that `changes` switch on, and `usual` lacks, takes the middle of its range."""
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
