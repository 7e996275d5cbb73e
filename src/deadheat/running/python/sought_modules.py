"""Showing the observer where a module could have been found.

Python looks for one by listing folders, so a module that was added later would go unnoticed.
"""

import os
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path


class SoughtModules:
    """A finder of modules that finds none. It opens in vain the files that are not there."""

    def __init__(self, folder: Path) -> None:
        self._folders = str(folder), sysconfig.get_path("purelib")

    def find_spec(self, name: str, package_path: object, _: object = None) -> None:
        if package_path is not None or name in sys.stdlib_module_names:
            return
        for folder in self._folders:
            files = f"{folder}/{name}.py", f"{folder}/{name}/__init__.py"
            if any(map(os.path.exists, files)):
                return
            for file in files:
                with suppress(OSError):
                    os.close(os.open(file, os.O_RDONLY))
