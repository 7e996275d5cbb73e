"""A finished run, and its one encoding on disk: a line of JSON with named fields.

A field at its default is left out, so a new field voids no run. `trace` holds the cost, seconds and
work of each improvement as 64-bit floats, in base64.
"""

import json
import math
from array import array
from base64 import b64decode, b64encode
from itertools import chain
from typing import Any, NamedTuple

from deadheat.core.runs import Configuration, Status, Trace
from deadheat.running.result import Result

RESULT_FIELDS = (
    "status", "cpu_seconds", "work", "elapsed_seconds", "reported_seconds", "restarts", "checked",
    "solution", "solved_at", "answer", "late", "reason", "command", "output",
)  # fmt: skip
DEFAULTS = {name: getattr(Result(), name) for name in RESULT_FIELDS}

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class RunRecord(NamedTuple):
    """A run and its result.

    `instance` is its content's digest, and `wall_seconds` the backstop that it had. `cap` is the
    effort at which a tuner had it stopped, if that was below its budget.
    """

    run_id: str
    configuration: Configuration
    instance: str
    seed: int
    cpu_model: str
    wall_seconds: float | None
    result: Result
    cap: float | None = None


def encode(record: RunRecord, **place: int) -> bytes:
    """`place` says where the run stands in a shard."""
    result = record.result
    fields: dict[str, Any] = {
        name: value for name, value in zip(record._fields, record, strict=True) if value is not None
    }
    del fields["result"]
    if result.cost < math.inf:
        numbers = array("d", chain.from_iterable(zip(*result.trace, strict=True)))
        fields["cost"], fields["trace"] = result.cost, b64encode(numbers).decode()
    for name, default in DEFAULTS.items():
        if (value := getattr(result, name)) != default and value == value:  # NaN is a default
            fields[name] = value
    return _to_json(fields | place).encode() + b"\n"


def decode(line: bytes) -> RunRecord | None:
    """None for a damaged line, as a power cut leaves. That run is made again."""
    try:
        fields = json.loads(line)
        numbers = array("d", b64decode(fields.get("trace", ""), validate=True)).tolist()
        result = Result(**{name: fields[name] for name in RESULT_FIELDS if name in fields})
        result.status = Status(result.status)
        result.trace = Trace(numbers[0::3], numbers[1::3], numbers[2::3])
        known = (fields[name] for name in RunRecord._fields[:5])
        return RunRecord(*known, fields.get("wall_seconds"), result, fields.get("cap"))  # type: ignore[call-arg]
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
