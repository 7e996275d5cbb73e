"""What a Python solver gets for words such as `no` and `null`, which are true as strings."""

import math
from collections.abc import Iterator
from typing import Any

from deadheat.core.errors import DeadheatError, Key, located
from deadheat.core.parameters import Choices
from deadheat.core.space import Space
from deadheat.formats.spaces.config_space import Null
from deadheat.parsing.scalars import Typed
from deadheat.parsing.schema import AlgorithmEntry
from deadheat.parsing.yaml_file import Unquoted

_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_OTHERS = {"null": None, "~": None, ".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf}


def meanings_of(entry: AlgorithmEntry, space: Space) -> dict[str, dict[str, Any]]:
    """By parameter, the meaning of each such word that is without quotes, or is a file's null."""
    meanings: dict[str, dict[str, Any]] = {}
    for key, name, values in _listed_values(entry):
        words = [each.value for each in values if isinstance(each.value, str)]
        found = {str(word): _meaning(word) for word in words if _meaning(word) is not word}
        switches = [word for word in found if word.lower() in _SWITCHES]
        if switches and (names := [word for word in words if word not in found]):
            with located(Key(key)):
                raise DeadheatError(
                    f"beside {str(names[0])!r}, {switches[0]} may be a name or a truth value. "
                    f'Write "{switches[0]}" in quotes, or {str(found[switches[0]]).lower()}.'
                )
        meanings |= {name: found} if found else {}
    for parameter in space.parameters:
        listed = parameter.domain.values if isinstance(parameter.domain, Choices) else ()
        if nulls := [str(value) for value in listed if isinstance(value, Null)]:
            meanings[parameter.name] = dict.fromkeys(nulls)
    return meanings


def _meaning(word: str) -> Any:
    if not isinstance(word, Unquoted):
        return word
    return None if word == "None" else (_SWITCHES | _OTHERS).get(word.lower(), word)


def _listed_values(entry: AlgorithmEntry) -> Iterator[tuple[str, str, list[Typed]]]:
    yield from ((f"fixed.{name}", name, [value]) for name, value in entry.fixed.items())
    for name, given in {}.items() if isinstance(entry.space, str) else entry.space.items():
        yield f"space.{name}", name, given.choices or given.levels or []
