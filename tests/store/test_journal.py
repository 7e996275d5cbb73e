import math

from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.runs import Status, Trace
from deadheat.running.result import Result
from deadheat.store.journal import Journal, drop_failures, find_run
from deadheat.store.records import RunRecord, decode, encode
from deadheat.store.shards import read_columns, read_failures, unpack_traces

FLOATS = st.floats(allow_nan=False, allow_infinity=False)


def record(run_id, wall_seconds=None, **result):
    return RunRecord(run_id, {"x": 0.5}, "content", 7, "Z80", wall_seconds, Result(**result))


def ids(path, wall_seconds=None):
    with Journal(path, wall_seconds) as journal:
        return [each.run_id for each in journal.earlier]


@given(st.lists(st.tuples(FLOATS, FLOATS, FLOATS), min_size=1), st.text(), st.sampled_from(Status))
def test_a_record_comes_back_as_it_was(steps, text, status):
    trace = Trace(*map(list, zip(*steps, strict=True)))
    original = record("r1", 5.0, trace=trace, status=status, output=text, work=3.0, checked=True)
    line = encode(original)
    assert line.count(b"\n") == 1 and decode(line) == original


def test_a_field_from_a_later_release_is_passed_over():
    assert decode(encode(record("r1"), novelty=3)).run_id == "r1"


def test_a_torn_or_garbled_line_costs_that_run_alone(tmp_path):
    path = tmp_path / "journal.jsonl"
    path.write_bytes(encode(record("r1")) + bytes(30) + b"\n[]\n" + encode(record("r2"))[:-9])
    with Journal(path, None) as journal:
        journal.append(record("r3"))
    assert ids(path) == ["r1", "r3"]
    assert find_run(path, "r3").seed == 7 and find_run(path, "r2") is None


def test_a_timeout_counts_only_under_the_backstop_that_it_had(tmp_path):
    path = tmp_path / "journal.jsonl"
    path.write_bytes(encode(record("r1", 1, status=Status.TIMEOUT)) + encode(record("r2", 1)))
    assert (ids(path, 1), ids(path, 20)) == (["r1", "r2"], ["r2"])
    assert (drop_failures(path, dry_run=True), ids(path, 1)) == (1, ["r1", "r2"])
    assert (drop_failures(path, dry_run=False), ids(path, 1)) == (1, ["r2"])


def test_a_shard_is_the_same_records_read_as_columns(tmp_path):
    found = record("r1", trace=Trace([0.1 + 0.2, 2.0**-60], [1.0, 2.0], [math.nan, 4.0]))
    failed = record("r2", status=Status.CRASHED, output='x,"status":"y')
    path = tmp_path / "shard.jsonl"
    path.write_bytes(
        b"".join(encode(r, entrant=n, repeat=1, run=1) for n, r in enumerate([found, failed]))
    )
    runs = read_columns(path, ["status", "cost", "work", "restarts", "trace"])
    assert list(runs.status) == ["ok", "crashed"] and list(runs.cost) == [2.0**-60, math.inf]
    assert runs.work.isna().all() and list(runs.restarts) == [0, 0]
    lengths, steps = unpack_traces(runs.trace)
    assert list(lengths) == [2, 0] and steps[:, :2].tolist() == [[0.1 + 0.2, 1], [2.0**-60, 2]]
    assert [(who, each.run_id) for who, each in read_failures(path)] == [(1, "r2")]
