"""No state carries from one run of a Python solver to the next."""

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
