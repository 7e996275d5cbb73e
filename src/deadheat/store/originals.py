"""Code in a copied folder that still reads the original's files, by their absolute paths."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from deadheat.core.used_files import is_own_code
from deadheat.store.listings import ListedFile

_MOST_BYTES = 2**26


def has_changed_in_original(files: Sequence[ListedFile], folder: Path, command: str) -> bool:
    """Whether a listed file differs where it was first seen, and the code names that place.

    A listing does not say by which path a file was opened, so the code's own text has to.
    """
    for each in files:
        is_inside = each.path.endswith(f"/{each.name}") and not each.name.startswith("$")
        if not is_inside or each.path == each.locate(folder):
            continue
        original = Path(each.path.removesuffix(f"/{each.name}"))
        if original.is_dir() and not each.is_unchanged(original):
            texts = (_start_of(path) for f in files if is_own_code(path := f.locate(folder)))
            if any(_names(text, original, each.path) for text in (os.fsencode(command), *texts)):
                return True
    return False


def _names(content: bytes, folder: Path, file: str) -> bool:
    """A compiler writes the folder into a program that never opens it, so there the file counts."""
    if b"\0" in content:
        return os.fsencode(file) + b"\0" in content
    spellings = [re.escape(str(folder))]
    if Path.home() in folder.parents:
        spellings.append(
            rf"(~|\$HOME|\$\{{HOME\}})/{re.escape(str(folder.relative_to(Path.home())))}"
        )
    return bool(re.search(os.fsencode(rf"({'|'.join(spellings)})(?![\w.-])"), content))


def _start_of(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    with Path(path).open("rb") as file:
        return file.read(_MOST_BYTES)
