"""Long solutions, long traces, and instances that are slow to read or take much memory."""

import time
from bisect import bisect_right
from functools import partial
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Outcome, Trace
from deadheat.running.commands import lines
from deadheat.running.contract import Request, Rules
from deadheat.running.instances import CACHE_MB
from deadheat.running.kinds.built_in import BuiltInSolver
from deadheat.running.pool import Pool
from deadheat.running.thinning import KEPT_WHOLE, RESOLUTION, thinned
from tests.running.bench import seconds, work

ONES = """
import time

class SlowToCopy:
    def __reduce__(self):
        return burn, (1,)

def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass

class Problem:
    def read(self, path):
        if path.read_text() == "slow to read":
            time.sleep(1.2)
        return SlowToCopy() if path.read_text() == "slow to copy" else None

    def evaluate(self, instance, solution):
        return solution.sum() if hasattr(solution, "sum") else sum(solution)
"""


@pytest.fixture
def ones(bench):
    (bench.folder / "ones.py").write_text(ONES)
    return Plugin(bench.folder / "ones.py", "Problem", bench.folder)


@pytest.fixture
def importable(monkeypatch):
    """Lets a worker unpickle this file's searches."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=":")


def test_a_line_of_millions_of_bits_is_checked(bench, ones):
    solver = bench.script("print('cost 1000000'); print('solution', '0 1 ' * 10**6)")
    result = bench.run(solver, seconds(20), problem=ones)
    assert (result.status, result.cost, result.checked) == ("ok", 1e6, True)
    assert result.solution.split() == ["0", "1"] * 10**6


def test_an_array_of_millions_of_bits_is_checked(bench, ones):
    solver = bench.function("import numpy; run.report(5e6, numpy.ones(5_000_000, 'int64'))")
    result = bench.run(solver, seconds(20), problem=ones)
    assert (result.status, result.cost, result.checked) == ("ok", 5e6, True)


@pytest.mark.parametrize(
    "ending",
    [
        "os.write(1, b'solution 0'); burn(0.25); slowly()",
        "signal.signal(signal.SIGTERM, lambda *_: (os.write(1, b'solution 0'), slowly(), exit()))",
    ],
    ids=["begun before the deadline", "begun on SIGTERM"],
)
def test_a_solution_that_is_slow_to_print_is_heard_out(bench, ones, ending):
    source = f"""
        def slowly():
            for _ in range(20): os.write(1, b' 1'); time.sleep(0.02)
            print('\\ncost 1')
        from sys import exit
        print('cost 20')
        {ending}
        burn(100)
    """
    result = bench.run(bench.script(source), seconds(0.2), problem=ones)
    assert (result.status, result.cost, result.checked) == ("ok", 20, True)


def test_a_solution_that_stops_coming_is_not_waited_for(bench):
    solver = bench.script("print('cost 92'); os.write(1, b'solution 1'); burn(5); print(' 2 3')")
    result = bench.run(solver, seconds(0.1))
    assert (result.status, result.cost, result.checked) == ("ok", 92, False)


def test_a_line_past_the_limit_is_ignored_whole(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 12)
    reader = lines.LineReader(None)
    chunks = b"solution 1 0 ", b"1 1 ", b"0\ncost 3\n"
    assert [line for chunk in chunks for line in reader.feed(chunk)] == [lines.Line(3)]


def test_reading_an_instance_does_not_count_towards_the_backstop(bench, ones):
    bench.instance.write_text("slow to read")
    solver = bench.shell("echo cost 1 work 1; echo solution 1", restart=True)
    result = bench.run(solver, work(2, wall_seconds=0.9), problem=ones)
    assert (result.status, result.restarts, result.checked) == ("ok", 1, True)


@pytest.mark.slow
def test_copying_an_instance_is_on_neither_clock(bench, ones):
    bench.instance.write_text("slow to copy")
    solver = bench.function("run.report(1, [1])")
    result = bench.run(solver, seconds(0.5, wall_seconds=0.7), problem=ones)
    assert (result.status, result.checked) == ("ok", True)


def test_an_instance_is_not_read_for_a_command_that_shows_no_solution(bench):
    bench.instance.write_text("unreadable")
    assert bench.run(bench.shell("echo cost 92")).status == "ok"


def prepared(search, megabytes, instance):
    return partial(search, b"x" * (megabytes << 20))


def improve_at_each_step(tables, configuration, seed, budget):
    steps = [float(step) for step in range(1, int(budget.amount) + 1)]
    return Outcome(Trace(steps[::-1], [step / 1e6 for step in steps], steps), None, 0.1, steps[-1])


def tell_memory(tables, configuration, seed, budget):
    import psutil

    return Outcome(Trace([psutil.Process().memory_info().rss / 2**20], [0.0], [1.0]), None, 0, 1)


def work_for_long(tables, configuration, seed, budget):
    until = time.monotonic() + 11
    while time.monotonic() < until:
        sum(range(500_000))
        time.sleep(0.01)
    return Outcome(Trace([1.0], [0.0], [1.0]), None, 11, 1)


def built_in(search, megabytes=0):
    return BuiltInSolver("opaque", "search", partial(prepared, search, megabytes))


def test_a_long_trace_is_thinned_between_its_ends(bench, importable):
    trace = bench.run(built_in(improve_at_each_step), work(100_000), problem="opaque").trace
    assert len(trace.cost) < 1000
    assert (trace.cost[0], trace.cost[-1], trace.work[-1]) == (100_000, 1, 100_000)


@given(st.lists(st.sampled_from([0, 1, 3, 1e4]), min_size=1, max_size=9), st.integers(995, 1500))
def test_thinning_delays_no_cost_by_more_than_the_resolution(gaps, length):
    spent = list(accumulate((gaps * length)[:length]))
    whole = Trace([-float(row) for row in range(length)], spent, spent)
    thin = thinned(whole, "work")
    assert thin == whole or length > KEPT_WHOLE
    assert set(zip(*thin, strict=True)) <= set(zip(*whole, strict=True))
    assert thin.cost[-1] == whole.cost[-1]
    for cost, effort in zip(whole.cost, spent, strict=True):
        assert thin.cost[bisect_right(thin.work, effort * (1 + RESOLUTION)) - 1] <= cost


def test_searches_with_large_tables_do_not_pile_up(bench, importable):
    memory = []
    with Pool(Rules("opaque"), [built_in(tell_memory, 100)], bench.site, 1) as pool:
        for instance in "abcdef":
            pool.submit(
                Request(0, {}, instance, 1, work(1)), lambda result: memory.append(result.cost)
            )
        while pool.pending:
            pool.collect()
    assert max(memory) < memory[0] + CACHE_MB + 100


@pytest.mark.slow
def test_a_built_in_search_may_work_for_longer_than_a_sleeper_may_sleep(bench, importable):
    assert bench.run(built_in(work_for_long), work(1), problem="opaque").status == "ok"
