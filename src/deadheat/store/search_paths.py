"""Naming a file by the search path that leads to it, so that a switch to another copy is noticed.

A name is `$PATH/solver`, `$PYTHONPATH/moves.py` or, for a library that goes with a program as an
environment's packages do, `$PATH/python/../../lib/...`.
"""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from deadheat.core.used_files import UsedFile

_VARIABLES = ["PYTHONPATH", "LD_LIBRARY_PATH", "CLASSPATH", "PERL5LIB", "RUBYLIB", "NODE_PATH"]
_VARIABLES += ["R_LIBS", "R_LIBS_USER", "JULIA_LOAD_PATH"]
_CODE = (".py", ".jar", ".class", ".pm", ".rb", ".js", ".rdb", ".jl")


def name_of(used: UsedFile, listed: Iterable[str]) -> str:
    """A file's name by a search path, or empty. `listed` names the files that were used before."""
    if not used.signature:
        return ""
    programs = (name for name in listed if name.startswith("$PATH/") and name.count("/") == 1)
    for program in programs if "/lib" in used.path else ():
        prefix = str(Path(find(program)).parent.parent)
        if used.path.startswith(f"{prefix}/lib"):
            return f"{program}/../..{used.path.removeprefix(prefix)}"
    is_code = used.path.endswith(_CODE) or ".so" in used.path or "-packages/" in used.path
    variables = ["PATH"] if used.on_path else _VARIABLES if is_code else []
    names = (f"${each}/{name}" for each in variables for name in _names_under(each, used.path))
    return next((name for name in names if find(name) == used.path), "")


def find(name: str) -> str:
    """The file that such a name leads to now, or empty."""
    variable, name = name[1:].split("/", 1)
    name, up, rest = name.partition("/../")
    for entry in _entries(variable):
        path = entry if name.endswith(".jar") and entry.endswith(f"/{name}") else f"{entry}/{name}"
        if os.path.isfile(path):
            return os.path.normpath(path + up + rest)
    return ""


def _names_under(variable: str, path: str) -> Iterator[str]:
    for entry in _entries(variable):
        if path == entry:  # a jar
            yield Path(path).name
        elif path.startswith(f"{entry}/"):
            yield path[len(entry) + 1 :]


def _entries(variable: str) -> list[str]:
    given = os.environ.get(variable, "").split(os.pathsep)
    entries = [os.path.normpath(each.removesuffix("*")) for each in given if each.startswith("/")]
    return entries + _installed_folders() if variable == "PYTHONPATH" else entries


@cache
def _installed_folders() -> list[str]:
    """Those of this environment and its editable installs. What a program adds comes before."""
    library = sysconfig.get_path("stdlib")
    return sys.path[sys.path.index(library) + 1 :] if library in sys.path else []
