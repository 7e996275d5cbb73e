"""Noticing that a script has set a constant of one of the user's modules.

A job imports the module afresh, so its runs would go without that setting.
"""

import ast
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from deadheat.core.errors import DeadheatError
from deadheat.core.used_files import is_own_code

_AS_IMPORTED: dict[str, tuple[object, dict[str, object]]] = {}
"""By module: its spec, which a reload replaces, and its constants. Its file may be edited later."""


def refuse_changed_constants(modules: Iterable[str], user: str) -> None:
    names = sorted(modules)
    for name in names:
        module = sys.modules.get(name)
        file = getattr(module, "__file__", None) or ""
        if not (module and name != "__main__" and file.endswith(".py") and is_own_code(file)):
            continue
        if name not in _AS_IMPORTED or _AS_IMPORTED[name][0] is not module.__spec__:
            _AS_IMPORTED[name] = module.__spec__, _constants_in(Path(file))
        for constant, written in _AS_IMPORTED[name][1].items():
            if repr(now := getattr(module, constant, written)) != repr(written):
                raise DeadheatError(
                    f"{name}.{constant} is {now!r:.50} here, but {user} would find "
                    f"{written!r:.50}, as in {file}. Give it that value under `fixed`, or set it "
                    f"inside {user}. If you have edited the file, reload the module."
                )
        names += sorted(set(map(_home_of, vars(module).values())).difference(names))


def _home_of(value: object) -> str:
    return (
        value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))
    )


def _constants_in(file: Path) -> dict[str, object]:
    """The literals that it names once, and never changes itself."""
    with suppress(OSError, SyntaxError):
        tree = ast.parse(file.read_bytes())
        changes = Counter(map(_changed_by, ast.walk(tree)))
        constants = {}
        for statement in tree.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                    ast.Name(name), _, value
                ) if value and changes[name] == 1:
                    with suppress(ValueError, TypeError):
                        constants[name] = ast.literal_eval(value)
        return {n: v for n, v in constants.items() if v not in ([], {}) and not isinstance(v, set)}
    return {}


def _changed_by(node: ast.AST) -> str:
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Attribute(ast.Name(name)):
            return name
        case ast.alias(name, other_name):
            return other_name or name
    return ""
