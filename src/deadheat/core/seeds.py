"""Digests and seeds, which depend on their arguments alone."""

import hashlib
import json

_canonical_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(*parts: object) -> str:
    """A short name for JSON-like `parts`, the same on every machine."""
    return hashlib.sha256(_canonical_json(parts).encode()).hexdigest()[:20]


def derive_seed(*parts: object) -> int:
    """A seed from 1 to 2³¹ − 1: it fits a C int, and some generators stall on 0."""
    return int(digest(*parts), 16) % (2**31 - 1) + 1
