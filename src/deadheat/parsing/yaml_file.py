"""YAML with every scalar left as it was typed.

YAML's own guesses are wrong for solvers: `1e-3` would be text, `off` false and `010` eight.
"""

from pathlib import Path
from typing import Any

import yaml

from deadheat.core.errors import DeadheatError, located
from deadheat.core.text import read_text

MAX_BYTES = 2**23
MAX_VALUES = 500_000
MAX_DEPTH = 30


class Unquoted(str):
    """Text that may stand for a number or a truth value, because it had no quotes."""


def read_yaml(path: Path) -> Any:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise DeadheatError(f"{path}: an experiment file may have {MAX_BYTES >> 20} MB at most.")
    text = read_text(path)
    with located(path):
        return parse_yaml(text)


def parse_yaml(text: str) -> Any:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        return _Converter().convert(root, 0) if root else None
    except yaml.MarkedYAMLError as error:
        raise DeadheatError(_explain(error, text)) from None
    except yaml.YAMLError as error:
        raise DeadheatError(f"this is not YAML: {str(error).splitlines()[0]}.") from None
    except RecursionError:
        raise DeadheatError(f"it is nested more than {MAX_DEPTH} deep.") from None


class _Converter:
    """Turns YAML's nodes into plain data, within the limits."""

    def __init__(self) -> None:
        self._values = 0

    def convert(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        if depth > MAX_DEPTH:
            raise RecursionError
        if self._values > MAX_VALUES:
            raise DeadheatError(f"it holds more than {MAX_VALUES} values, aliases included.")
        if isinstance(node, yaml.SequenceNode):
            return [self.convert(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        assert isinstance(node, yaml.ScalarNode)
        if node.style:
            return node.value
        return Unquoted(node.value) if node.value else None

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line, content = key.start_mark.line + 1, self.convert(value, depth + 1)
            if not isinstance(key, yaml.ScalarNode):
                raise DeadheatError(f"line {line}: a key must be a name. Put quotes around it.")
            if key.value == "<<":
                for base in content if isinstance(content, list) else [content]:
                    if not isinstance(base, dict):
                        raise DeadheatError(f"line {line}: << takes a mapping, such as *name.")
                    merged = base | merged
            elif key.value in own:
                raise DeadheatError(f"line {line}: {key.value!r} is given twice. Remove one.")
            else:
                own[key.value] = content
        return merged | own


def _explain(error: yaml.MarkedYAMLError, text: str) -> str:
    mark = error.problem_mark or error.context_mark
    assert mark
    way_out = 'Check the indentation and brackets, and put quotes around words like "{seed}".'
    if text[mark.index : mark.index + 1] == "\t":
        way_out = "Use spaces, not tabs."
    elif "\xa0" in text:
        way_out = "The file has no-break spaces, as pasted text often does. Make them plain ones."
    opened = error.context_mark
    since = (
        f" ({error.context} from line {opened.line + 1})"
        if opened and opened.line < mark.line
        else ""
    )
    return f"line {mark.line + 1}, column {mark.column + 1}: {error.problem}{since}. {way_out}"
