"""A user's own solver, problem, generator or tuner, named as `file.py:name`."""

import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from deadheat.core.errors import DeadheatError, suggest


@dataclass(frozen=True)
class Plugin:
    path: Path
    name: str
    folder: Path
    """The experiment's folder. It and the file's own folder can be imported from."""

    def load(self) -> Any:
        with self.blamed("it cannot be imported"):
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
            place = f"{self.path}, line {lines[-1]}" if lines else self.path
            raise DeadheatError(
                f"{place}: {what_failed}: {type(error).__name__}: {error}"
            ) from None

    def _module(self) -> ModuleType:
        name = self.path.stem
        if getattr(sys.modules.get(name), "__file__", None) == str(self.path):
            return sys.modules[name]
        if name in sys.modules or name in sys.stdlib_module_names:
            name = f"users_{name}"
        # Bytecode is trusted by size and whole seconds, so a quick edit could go unseen.
        sys.dont_write_bytecode = True
        sys.path[:0] = {str(self.path.parent): None, str(self.folder): None}
        spec = importlib.util.spec_from_file_location(name, self.path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
