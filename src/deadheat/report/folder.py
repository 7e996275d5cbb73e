"""Writing into a folder that may hold a user's own files."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.files import write_file

MANIFEST = ".deadheat-files.json"
"""Lists the files that deadheat wrote, which are the only ones that it replaces or deletes."""


def own_files(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError):
        return set()


def replace_files(folder: Path, files: Mapping[str, bytes], keeps_others: bool = False) -> None:
    """Write `files`, and delete the figures and tables that only an earlier report had."""
    earlier = own_files(folder)
    stale = {
        name for name in earlier - files.keys() if _is_figure_or_table(name) and not keeps_others
    }
    try:
        for name in files:
            if name not in earlier and (folder / name).exists():
                raise DeadheatError(
                    f"{folder / name}: the report would overwrite this file, which deadheat did "
                    "not write. Move it, or choose another folder."
                )
        # Listed before they are written, so that an interrupted report can be written again.
        _write_manifest(folder, earlier | files.keys())
        for name, content in files.items():
            write_file(folder / name, content)
        for name in stale:
            (folder / name).unlink(missing_ok=True)
        _write_manifest(
            folder, {name for name in earlier if (folder / name).exists()} | files.keys()
        )
    except OSError as error:
        raise DeadheatError(
            f"{error.filename or folder}: cannot be written ({error.strerror}). "
            "Choose another folder."
        ) from None


def _is_figure_or_table(name: str) -> bool:
    return bool(re.fullmatch(r"(figures|tables|solutions/[\w-]+)/[^/]+", name))


def _write_manifest(folder: Path, names: set[str]) -> None:
    write_file(folder / MANIFEST, json.dumps(sorted(names), indent=0).encode())
