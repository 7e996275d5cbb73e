"""A user's own solver, problem, generator or tuner, named as `file.py:name`."""

import importlib.util
import pickle
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from deadheat.core.errors import DeadheatError, suggest

OBJECT_SUFFIX = ".pickle"
"""Ends the file in which `deadheat.run` keeps an object that it was given."""


@dataclass(frozen=True)
class Plugin:
    """Where to find a user's object. It may import from `folder` and from its own file's folder."""

    path: Path
    name: str
    folder: Path

    @property
    def is_object(self) -> bool:
        return self.path.suffix == OBJECT_SUFFIX

    @property
    def place(self) -> str:
        return self.name if self.is_object else str(self.path)

    def load(self) -> Any:
        # Bytecode is trusted by size and whole seconds, so a quick edit could go unseen.
        sys.dont_write_bytecode = True
        with self.blamed("it cannot be imported"):
            if self.is_object:
                return self._unpickled()
            module = self._module()
        if not hasattr(module, self.name):
            public = [name for name in vars(module) if not name.startswith("_")]
            raise DeadheatError(
                f"{self.path} defines no {self.name!r}. {suggest(self.name, public)}"
            )
        return getattr(module, self.name)

    @contextmanager
    def blamed(self, what_failed: str) -> Iterator[None]:
        """Turn an exception in the user's code into a message that names its line."""
        try:
            yield
        except DeadheatError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            place = f"{self.path}, line {lines[-1]}" if lines else self.place
            raise DeadheatError(
                f"{place}: {what_failed}: {type(error).__name__}: {error}"
            ) from None

    def _module(self) -> ModuleType:
        name = self.path.stem
        if getattr(sys.modules.get(name), "__file__", None) == str(self.path):
            return sys.modules[name]
        if name in sys.modules or name in sys.stdlib_module_names:
            name = f"users_{name}"
        sys.path[:0] = {str(self.path.parent): None, str(self.folder): None}
        spec = importlib.util.spec_from_file_location(name, self.path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def _unpickled(self) -> Any:
        """A script's classes get their names back, so that their instances can be pickled."""
        with self.path.open("rb") as file:
            sys.path[:0] = [folder for folder in pickle.load(file) if folder not in sys.path]
            found, classes = pickle.load(file)
        for each in classes:
            each.__module__, each.__qualname__ = "__main__", each.__name__
            setattr(sys.modules["__main__"], each.__name__, each)
        return found
