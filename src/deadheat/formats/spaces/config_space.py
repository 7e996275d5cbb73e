"""The json and yaml files that ConfigSpace writes, from its version 0.4 on."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from deadheat.core.errors import DeadheatError, located, suggest
from deadheat.core.expressions import write_name
from deadheat.core.parameters import Choices, Range, Steps
from deadheat.core.runs import Value
from deadheat.core.text import read_text
from deadheat.formats.spaces.builder import SpaceBuilder, SpaceWithDefaults, as_number, join

_LISTS = {"categorical": "choices", "ordinal": "sequence"}
_CONSTANTS = ("constant", "unparametrized")
_RANGES = [f"{law}_{kind}" for law in ("uniform", "normal", "beta") for kind in ("float", "int")]
_SIGNS = {
    **{"EQ": "==", "NEQ": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="},
    **{"EQUALS": "==", "LESS": "<", "GREATER": ">"},
}


class Null(str):
    """The choice `null`. A command gets the text None, and a Python solver the object."""


class _Loader(yaml.SafeLoader):
    """YAML's safe loader, which also takes the tuples that ConfigSpace writes."""

    def construct_tuple(self, node: Any) -> list[Any]:
        return self.construct_sequence(node)


_Loader.add_constructor("tag:yaml.org,2002:python/tuple", _Loader.construct_tuple)


def read_config_space(path: Path) -> SpaceWithDefaults:
    text, builder = read_text(path), SpaceBuilder()
    with located(path):
        content = _parse(text, is_json=path.suffix.lower() == ".json")
        if not (isinstance(content, dict) and "hyperparameters" in content):
            raise DeadheatError(
                "it has no `hyperparameters`. Write it with ConfigSpace's to_json or to_yaml."
            )
        for place, item in _items(content, "hyperparameters"):
            with located(place):
                _add_parameter(builder, item)
        for place, item in _items(content, "conditions"):
            with located(place):
                builder.activate(str(_field(item, "child")), _expression(builder, item))
        for place, item in _items(content, "forbiddens"):
            with located(place):
                builder.forbid(_expression(builder, item))
        return builder.build()


def _parse(text: str, is_json: bool) -> Any:
    try:
        return json.loads(text) if is_json else yaml.load(text, _Loader)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())[:200]
        raise DeadheatError(f"it cannot be parsed ({reason}). Mend it there.") from None


def _items(content: dict[str, Any], key: str) -> Iterator[tuple[str, Any]]:
    for number, item in enumerate(_list(content, key) if content.get(key) else (), 1):
        yield f"{key}[{number}]", item


def _field(item: Any, key: str) -> Any:
    if not (isinstance(item, dict) and key in item):
        raise DeadheatError(f"it has no `{key}`. Add it.")
    return item[key]


def _list(item: Any, key: str) -> list[Any]:
    if not (isinstance(found := _field(item, key), list) and found):
        raise DeadheatError(f"`{key}` is {found!r:.60}. Give it a list with something in it.")
    return found


def _value(given: Any) -> Value:
    if given is None:
        return Null("None")
    if not isinstance(given, str | int | float):
        raise DeadheatError(f"{given!r:.60} is no single value. Use a name for it.")
    return given


def _add_parameter(builder: SpaceBuilder, item: Any) -> None:
    name, kind = str(_field(item, "name")), str(_field(item, "type"))
    domain: Range | Choices
    if kind in _RANGES:
        domain = _range(item, integer=kind.endswith("int"))
    elif kind in _LISTS or kind in _CONSTANTS:
        listed = _list(item, _LISTS[kind]) if kind in _LISTS else [_field(item, "value")]
        values = tuple(map(_value, listed))
        domain = Choices(values, kind == "ordinal", tuple(map(str, values)))
    else:
        known = [*_RANGES, *_LISTS, *_CONSTANTS]
        raise DeadheatError(f"there is no type {kind!r}. {suggest(kind, known)}")
    default = item.get("default_value", item.get("default"))
    if default is None and not (isinstance(domain, Choices) and "None" in domain.spellings):
        default = domain.value_at(0.5 if kind in _RANGES else 0, {})
    builder.add(name, domain, _value(default))


def _range(item: dict[str, Any], integer: bool) -> Range | Steps:
    if item.get("lower") is None or item.get("upper") is None:
        raise DeadheatError(f"{item['name']} has no bounds. Give it `lower` and `upper`.")
    if not isinstance(log := item.get("log") or False, bool):
        raise DeadheatError(f"`log` is {log!r}. Write true or false.")
    whole = Range(as_number(item["lower"]), as_number(item["upper"]), integer, log)
    step = as_number(item.get("q") or 0)
    return Steps.over(whole, step) if step and not (integer and step == 1) else whole


def _expression(builder: SpaceBuilder, item: Any) -> str:
    """A condition or a forbidden clause as an expression. Only their fields' names differ."""
    kind = str(_field(item, "type"))
    if kind in ("AND", "OR"):
        parts = _list(item, "clauses" if "clauses" in item else "conditions")
        return join(kind.lower(), [_expression(builder, part) for part in parts])
    if kind.startswith("RELATION"):
        sign = _sign(str(item.get("lambda", kind)))
        return builder.relate(str(_field(item, "left")), sign, str(_field(item, "right")))
    name = str(_field(item, "parent" if "child" in item else "name"))
    if kind == "IN":
        return builder.among(name, [_value(each) for each in _list(item, "values")])
    comparison = builder.compare(name, _sign(kind), _value(_field(item, "value")))
    if kind == "NEQ":  # to ConfigSpace, an inactive parameter differs from every value
        return f"not active({write_name(name)}) or {comparison}"
    return comparison


def _sign(kind: str) -> str:
    if (sign := _SIGNS.get(kind.rpartition("_")[2])) is None:
        raise DeadheatError(f"there is no type {kind!r}. {suggest(kind, [*_SIGNS, 'IN'])}")
    return sign
