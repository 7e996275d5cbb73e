"""An object that was given to `deadheat.run`, without the paths that pickling adds to it."""

import io
import os
import pickle
import pickletools
from pathlib import Path

from deadheat.core.used_files import is_own_code


def without_paths(file: Path, folder: Path) -> bytes:
    """The object's pickle, with only those entries of its search path that are within `folder`.

    A source file keeps only its name. Nothing is unpickled but the search path, so no code of the
    user's runs.
    """
    stream = io.BytesIO(file.read_bytes())
    entries = [folder / each for each in pickle.load(stream)]
    own = [each for each in entries if each.is_relative_to(folder) and is_own_code(f"{each}/")]
    content = stream.read()
    steps = list(pickletools.genops(content))
    starts = [start or 0 for _, _, start in steps]
    parts = [pickle.dumps([os.path.relpath(each, folder) for each in own])]
    for (code, value, _), start, end in zip(steps, starts, [*starts[1:], None], strict=True):
        if code.name.endswith("BINUNICODE") and _is_source(str(value)):
            name = Path(str(value)).name.encode(errors="surrogatepass")
            parts.append(pickle.BINUNICODE + len(name).to_bytes(4, "little") + name)
        elif code.name != "FRAME":  # which states a length, and is optional
            parts.append(content[start:end])
    return b"".join(parts)


def _is_source(text: str) -> bool:
    return text.startswith("/") and text.endswith(".py") and "\n" not in text
