"""A job's declared output: a receipt for the files that it wrote, and for those that it relied on.

A job whose receipt no longer holds is done again. That costs no run while the journals last.
"""

from collections.abc import Iterable
from pathlib import Path

from deadheat.core.files import sha256_of, signature_of
from deadheat.store.layout import Layout, read_cached, write_json


def write_receipt(path: Path, files: Iterable[Path], layout: Layout) -> None:
    states = {
        str(each.absolute().relative_to(layout.root.absolute())): (
            signature_of(each),
            sha256_of(each),
        )
        for each in files
    }
    write_json(path, states)


def receipt_holds(path: Path, layout: Layout) -> bool:
    if not isinstance(states := read_cached(path), dict):
        return False
    for name, (signature, sha256) in states.items():
        now = signature_of(layout.root / name)
        if not now or (list(now) != signature and sha256_of(layout.root / name) != sha256):
            return False
    return True
