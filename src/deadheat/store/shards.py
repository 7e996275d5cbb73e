"""A shard: the records of one test job's runs, each with its place in the design.

The statistics read these as columns, in place of every journal.
"""

import json
from base64 import b64decode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deadheat.store.records import DEFAULTS, RunRecord, decode

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

_TYPES = {
    "run_id": "string", "entrant": "int64", "repeat": "int64", "instance": "string", "run": "int64",
    "seed": "int64", "status": "string", "cost": "double", "cpu_seconds": "double",
    "work": "double", "restarts": "int64", "checked": "bool", "cpu_model": "string",
    "elapsed_seconds": "double", "solved_at": "double", "answer": "string", "late": "bool",
    "trace": "large_string",
}  # fmt: skip
_GAPS: dict[str, Any] = DEFAULTS | {"status": "ok", "cost": float("inf"), "trace": ""}
_STEP_CHARACTERS = 32


def read_columns(path: Path, names: Sequence[str]) -> "pd.DataFrame":
    """A shard's columns. `entrant` is a place in the job, and `instance` a content's digest."""
    import pyarrow as pa
    from pyarrow import json as arrow_json

    schema = pa.schema((name, pa.type_for_alias(_TYPES[name])) for name in names)
    table = schema.empty_table()  # all of a shard's instances may have been copies
    if path.stat().st_size:
        wanted = arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
        table = arrow_json.read_json(path, arrow_json.ReadOptions(False, block_size=2**24), wanted)
    columns = {n: table[n].fill_null(_GAPS[n]) if n in _GAPS else table[n] for n in names}
    return pa.table(columns).to_pandas()


def unpack_traces(column: "pd.Series") -> tuple["np.ndarray", "np.ndarray"]:
    """The runs' numbers of improvements, and a row for each improvement, as a `Trace` has it."""
    import numpy as np

    lengths = column.str.len().to_numpy(int) // _STEP_CHARACTERS
    return lengths, np.frombuffer(b64decode("".join(column))).reshape(-1, 3)


def read_failures(path: Path) -> Iterator[tuple[int, RunRecord]]:
    """Each failed run with its entrant, in the order of the design."""
    with path.open("rb") as file:
        lines = [line for line in file if b',"status":"' in line]
    places = [
        [json.loads(line)[n] for n in ("entrant", "instance", "repeat", "run")] for line in lines
    ]
    for place, line in sorted(zip(places, lines, strict=True)):
        if record := decode(line):
            yield place[0], record
