"""Gives each built-in whose seeded output has changed a new version, which voids its cached runs.

python -m tests.pin_built_ins [WORD ...]    only those with all these words in their names
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from deadheat.core.files import write_file
from deadheat.core.seeds import digest
from deadheat.resolving.built_in import VERSIONS_FILE
from tests.built_in_outputs import built_ins, output_of


def pin(path: Path, words: Sequence[str] = ()) -> None:
    old, new = json.loads(path.read_bytes()), {}
    for name in built_ins():
        pinned = old.get(name)
        if set(words) <= set(name.split()):
            output = output_of(name)
            if pinned is None or pinned["output"] != output:
                pinned = {"version": digest(name, pinned, output), "output": output}
                print(f"{name}: new version")
        if pinned:
            new[name] = pinned
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in new.items())
    write_file(path, f"{{\n{lines}\n}}\n".encode())


if __name__ == "__main__":
    if not any(set(sys.argv[1:]) <= set(name.split()) for name in built_ins()):
        sys.exit(f"no built-in is called {' '.join(sys.argv[1:])!r}. See {VERSIONS_FILE}.")
    pin(VERSIONS_FILE, sys.argv[1:])
