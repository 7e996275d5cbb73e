"""No state carries from one run of a Python solver to the next."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

from deadheat.core.plugins import Plugin
from deadheat.running.kinds.python import PythonSolver
from tests.running.bench import seconds, work


def solver_of(bench, source, name="solver.py"):
    path = bench.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(textwrap.dedent(source))
    return PythonSolver(Plugin(path, "solve", bench.folder), restart=False)


def costs(bench, solver, seeds, budget=None, problem="opaque"):
    results = bench.runs(solver, budget or seconds(5), [{}] * len(seeds), problem, seeds=seeds)
    assert {(result.status, result.reason) for result in results} == {("ok", "")}
    return [result.cost for result in results]


@pytest.mark.parametrize(
    "at_import", ["", "import threading; threading.Timer(100, int).start()"], ids=["forked", "anew"]
)
def test_globals_and_caches_do_not_outlive_a_run(bench, at_import):
    source = f"""
        import functools
        {at_import}
        calls = []
        counted = functools.cache(lambda: calls.append(1))
        def solve(instance, params, rng, run):
            calls.append(1); counted(); run.report(len(calls))
    """
    assert costs(bench, solver_of(bench, source), [1, 2, 3]) == [2, 2, 2]


@pytest.mark.parametrize(
    "draw",
    [
        "random.random()",
        "np.random.random()",
        "own.random()",
        "generator.random()",
        "generator.spawn(1)[0].random()",
        "ctypes.CDLL(None).rand()",
    ],
)
def test_every_generator_is_seeded_from_the_runs_seed(bench, draw):
    source = f"""
        import ctypes, random, numpy as np
        own, generator = random.Random(), np.random.default_rng()
        def solve(instance, params, rng, run):
            run.report({draw})
    """
    one, two, again = costs(bench, solver_of(bench, source), [1, 2, 1])
    assert one == again != two


def test_a_pool_that_the_import_started_still_answers(bench):
    source = """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(1)
        pool.submit(int).result()
        def solve(instance, params, rng, run):
            run.report(pool.submit(int, 5).result())
    """
    assert costs(bench, solver_of(bench, source), [1, 2]) == [5, 5]


def test_a_solver_gets_its_own_module_and_the_problem_its_own(bench):
    (bench.folder / "moves.py").write_text("VALUE = 1")
    (bench.folder / "problem.py").write_text(
        "import moves\nclass Instance: pass\n"
        "class P:\n def read(s, path): return Instance()\n"
        " def evaluate(s, i, x): return x + moves.VALUE"
    )
    source = "def solve(i, p, rng, run):\n import moves\n run.report(moves.VALUE + 1, moves.VALUE)"
    solver = solver_of(bench, f"import moves\n{source}", "old/solver.py")
    (bench.folder / "old" / "moves.py").write_text("VALUE = 20")
    assert costs(
        bench, solver, [1], problem=Plugin(bench.folder / "problem.py", "P", bench.folder)
    ) == [21]


def test_a_plain_njit_solver_compiles_off_the_clock_once_and_repeats(bench):
    source = """
        import numba, numpy as np
        @numba.njit
        def draw():
            return np.sort(np.random.random(9))[0]
        def solve(instance, params, rng, run):
            print(len(draw.signatures), file=open("compiled", "a"))
            run.report(draw())
    """
    one, two, again = costs(bench, solver_of(bench, source), [1, 2, 1], seconds(0.1))
    assert one == again != two
    assert (bench.folder / "compiled").read_text().split() == ["0", "1", "1"]


def test_an_import_inside_the_function_is_off_the_clock(bench):
    (bench.folder / "heavy.py").write_text(
        "import time\nt = time.process_time() + 0.6\nwhile time.process_time() < t: pass"
    )
    source = "def solve(instance, params, rng, run):\n import heavy\n run.report(1)"
    assert costs(bench, solver_of(bench, source), [1, 2], seconds(0.05)) == [1, 1]


def test_a_log_that_was_opened_at_import_loses_nothing(bench):
    source = "log = open('log', 'a')\ndef solve(i, p, rng, run):\n log.write('.'); run.report(1)"
    costs(bench, solver_of(bench, source), [1, 2, 3])
    assert (bench.folder / "log").read_text() == "..."


@pytest.mark.parametrize("budget", [seconds(0.25), work(40)])
def test_a_solver_is_told_its_budget(bench, budget):
    solver = bench.function("run.charge(1); run.report(run.budget)")
    assert costs(bench, solver, [1], budget) == [budget.amount]


@pytest.mark.parametrize(
    ("at_import", "cost"),
    [
        ("n = multiprocessing.Value('i', 4)", "setattr(n, 'value', n.value + 1) or n.value"),
        ("open('t', 'w').write('5\\n6'); table = open('t')", "int(table.readline())"),
        ("t = Path(tempfile.mkdtemp(dir='.'), 't'); t.write_text('5')", "int(t.read_text())"),
    ],
    ids=["shared memory", "an open file", "a written file"],
)
def test_each_run_finds_things_as_the_import_left_them(bench, at_import, cost):
    source = f"""
        import multiprocessing, tempfile
        from pathlib import Path
        {at_import}
        def solve(instance, params, rng, run):
            run.report({cost})
    """
    assert costs(bench, solver_of(bench, source), [1, 2, 3]) == [5, 5, 5]


@pytest.mark.parametrize(
    "steps",
    [
        "settings.X = params['x']; import late; run.report(late.X)",
        "settings.X = params['x']; run.report(numba_reads())",
        "TABLE[0] = params['x']; run.report(numba_looks_up())",
    ],
    ids=["imported late", "compiled in", "compiled in as an array"],
)
@pytest.mark.slow
def test_a_parameter_that_goes_through_a_global_reaches_every_run(bench, steps):
    (bench.folder / "settings.py").write_text("X = 1")
    (bench.folder / "late.py").write_text("from settings import X")
    compiled = """
        import numba
        @numba.njit
        def numba_reads(): return settings.X
        @numba.njit
        def numba_looks_up(): return TABLE[0]"""
    source = f"""
        import settings, numpy
        TABLE = numpy.ones(1)
        {compiled if "numba" in steps else ""}
        def solve(instance, params, rng, run):
            {steps}
    """
    given = [{"x": x} for x in (1, 2, 3)]
    results = bench.runs(solver_of(bench, source), seconds(5), given, "opaque")
    assert [result.cost for result in results] == [1, 2, 3]


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_native_code_that_seeds_itself_as_it_loads_does_so_for_each_run(bench):
    library = """#include <sys/random.h>
        static int seed;
        __attribute__((constructor)) static void start(void) { getrandom(&seed, 4, 0); }
        int draw(void) { return seed; }"""
    command = ["cc", "-xc", "-", "-shared", "-fPIC", "-o", bench.folder / "own.so"]
    subprocess.run(command, input=library, text=True, check=True)
    source = "import ctypes\nown = ctypes.CDLL('./own.so')\n"
    source += "def solve(i, p, rng, run): run.report(own.draw())"
    assert len(set(costs(bench, solver_of(bench, source), [1, 2, 3]))) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs affinities")
def test_every_run_may_use_all_cores_and_start_threads_and_processes(bench):
    source = """
        import os
        from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
        def solve(instance, params, rng, run):
            with ProcessPoolExecutor(1) as processes, ThreadPoolExecutor(1) as threads:
                cores = processes.submit(os.sched_getaffinity, 0).result()
                run.report(threads.submit(len, cores).result())
    """
    assert costs(bench, solver_of(bench, source), [1, 2, 3]) == [len(os.sched_getaffinity(0))] * 3
