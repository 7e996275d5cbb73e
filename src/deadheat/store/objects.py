"""Functions and other objects of a script or a notebook, kept so that jobs can load them.

Each file is named by what its object means: its code and the values that it uses, whatever cell or
line it was typed in.
"""

import dis
import functools
import hashlib
import io
import os
import pickle
import random
import re
import sys
import types
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import cloudpickle

from deadheat.core.errors import DeadheatError
from deadheat.core.files import write_file
from deadheat.core.plugins import OBJECT_SUFFIX
from deadheat.core.used_files import is_users
from deadheat.store.module_constants import refuse_changed_constants

_CACHED = type(functools.cache(len))
_NOT_MEANT = {
    "__dict__",
    "__weakref__",
    "__doc__",
    "__module__",
    "__firstlineno__",
    "_abc_impl",
    "__slotnames__",
}


def keep_object(thing: Any, folder: Path) -> str:
    """Pickle an object in `folder`, and return `path:name`, as an experiment file would have it."""
    definition = _unwrapped(thing)
    named = definition if hasattr(definition, "__name__") else type(definition)
    name = re.sub(r"\W", "", named.__name__)
    home = sys.modules.get(getattr(named, "__module__", ""))
    source = getattr(home, "__file__", "")
    is_script = (
        home is not None and bool(source) and "-packages/" not in source and is_users(source)
    )
    meaning = _Meaning()
    content = io.BytesIO()
    try:
        with ExitStack() as stack:
            if is_script:
                cloudpickle.register_pickle_by_value(home)
                stack.callback(cloudpickle.unregister_pickle_by_value, home)
            meaning.add(thing)
            pickle.dump([os.path.abspath(each) for each in sys.path], content)  # noqa: PTH100
            _Pickler(content).dump((thing, meaning.classes))
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        raise DeadheatError(
            f"{name} cannot be handed to another process ({error}). Have it make or open that "
            f"itself, or put it in a file and name it as file.py:{name}."
        ) from None
    refuse_changed_constants(meaning.modules - {getattr(home, "__name__", "")}, name)
    path = folder / f"{meaning.hash.hexdigest()[:20]}{OBJECT_SUFFIX}"
    write_file(path, content.getvalue())
    return f"{path}:{name}"


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle's pickler, for cached functions too."""

    def reducer_override(self, thing: Any) -> Any:
        """A cached function would go by its name, which a script's has in no other process."""
        if isinstance(thing, _CACHED) and not _is_importable(thing):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _is_importable(thing: Any) -> bool:
    module = getattr(thing, "__module__", None) or "builtins"
    is_by_value = module == "__main__" or module in cloudpickle.list_registry_pickle_by_value()
    return not is_by_value and "<" not in getattr(thing, "__qualname__", "")


def _unwrapped(thing: Any) -> Any:
    return _unwrapped(thing.func) if isinstance(thing, functools.partial) else thing


class _Meaning:
    """A hash of objects. What can be imported counts by its name, since its file is observed."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.classes: list[type] = []
        self.modules: set[str] = set()
        self._met: dict[int, tuple[int, Any]] = {}

    def add(self, thing: Any) -> None:
        self.hash.update(type(thing).__name__.encode())
        if type(thing) in (bytes, bytearray):
            self.hash.update(b"%d:" % len(thing) + thing)
        elif thing is None or thing is ... or type(thing) in (str, int, float, complex, bool):
            self.hash.update(repr(thing).encode(errors="replace"))
        elif type(thing) is not tuple and id(thing) in self._met:
            self.hash.update(b"%d" % self._met[id(thing)][0])
        else:
            self._met.setdefault(id(thing), (len(self._met), thing))
            for part in self._parts(thing):
                self.add(part)
            self.hash.update(b")")

    def _parts(self, thing: Any) -> Any:
        if type(thing) in (tuple, list):
            return thing
        if type(thing) in (dict, types.MappingProxyType):
            return [part for item in thing.items() for part in item]
        if isinstance(thing, set | frozenset):
            return sorted(map(_hash_of, thing))
        if isinstance(thing, random.Random) or type(thing).__module__.startswith("numpy.random."):
            return [getattr(thing, "__name__", "")]  # each run seeds it anew
        if isinstance(thing, types.ModuleType):
            self.modules.add(thing.__name__)
            return [thing.__name__]
        if isinstance(thing, types.CodeType):
            shape = (
                thing.co_argcount,
                thing.co_kwonlyargcount,
                thing.co_flags,
                thing.co_exceptiontable,
            )
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames, *shape
        if isinstance(thing, type | types.FunctionType | _CACHED) and _is_importable(thing):
            self.modules.add(thing.__module__)
            return thing.__module__, thing.__qualname__
        return self._parts_of_definition(thing)

    def _parts_of_definition(self, thing: Any) -> Any:
        if isinstance(thing, types.FunctionType):
            names = sorted(set(_globals_of(thing.__code__)) & thing.__globals__.keys())
            used = [(name, thing.__globals__[name]) for name in names]
            cells = [cell.cell_contents for cell in thing.__closure__ or ()]
            return (
                thing.__code__,
                thing.__defaults__,
                thing.__kwdefaults__,
                vars(thing),
                *cells,
                *used,
            )
        if isinstance(thing, type):
            self.classes.append(thing)
            members = [item for item in vars(thing).items() if item[0] not in _NOT_MEANT]
            return thing.__name__, thing.__bases__, *members
        if "py_func" in getattr(thing, "__dict__", ()):
            return thing.py_func, repr(thing.targetoptions)  # numba's pickles hold a random id
        if isinstance(thing, _CACHED | staticmethod | classmethod):
            return [thing.__wrapped__]
        reducer = cloudpickle.Pickler.dispatch_table.get(type(thing))
        reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _hash_of(thing: Any) -> str:
    (meaning := _Meaning()).add(thing)
    return meaning.hash.hexdigest()


def _globals_of(code: types.CodeType) -> Iterator[str]:
    yield from (
        step.argval
        for step in dis.get_instructions(code)
        if step.opname.endswith(("_GLOBAL", "LOAD_NAME"))
    )
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _globals_of(constant)
