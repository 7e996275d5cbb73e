"""How long large instances take to read.

Files are written to a temporary folder, and so are read from memory. Each step is timed in CPU
seconds, and the best of the repeats counts. `read` is paid by each process that runs solvers,
`evaluate` once for each run, and `random_cost` once for each file.

    python benchmarks/reading.py [--clauses 1000000] [--cities 86000] [--repeats 3]
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.files import write_file
from deadheat.problems.maxsat import dimacs


def formulas(folder, rng, clauses):
    """One random 3-SAT formula in each form. A string of ones satisfies its hard clauses."""
    maxsat, path = PROBLEMS["maxsat"], folder / "plain.cnf"
    maxsat.generators["uniform"](path, rng, variables=clauses // 4, clauses=clauses)
    yield "cnf", path
    write_file(packed := folder / "plain.cnf.gz", path.read_text())
    yield "cnf, gzip", packed

    weighted = replace(maxsat.read(path), weights=rng.integers(1, 10_000, clauses))
    dimacs.write(path := folder / "decimal.wcnf", replace(weighted, scale=100))
    yield "wcnf, decimal weights", path

    hard = (weighted.literals[::3] > 0) & (rng.random(clauses) < 0.5)
    dimacs.write(path := folder / "top.wcnf", replace(weighted, hard=hard))
    yield "wcnf with a top", path

    header, _, body = path.read_text().partition("\n")
    body = f"\n{body}".replace(f"\n{header.split()[-1]} ", "\nh ")
    write_file(path := folder / "2022.wcnf", body)
    yield "wcnf of 2022", path


def seconds(repeats, function, *arguments):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function(*arguments)
        times.append(time.process_time() - start)
    return f"{min(times):.3f}"


def print_row(label, problem, path, repeats):
    instance = problem.read(path)
    solution = np.arange(instance.size) if problem.first_label else np.ones(instance.size, bool)
    cells = [
        label,
        f"{path.stat().st_size / 1e6:.1f}",
        seconds(repeats, problem.read, path),
        seconds(repeats, problem.evaluate, instance, solution),
        seconds(1, problem.random_cost, instance),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--clauses", type=int, default=10**6)
    parser.add_argument("--cities", type=int, default=86_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    rng = np.random.default_rng(1)

    print("| File | MB | `read`, s | `evaluate`, s | `random_cost`, s |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for form, path in formulas(Path(name), rng, options.clauses):
            label = f"{options.clauses:,} clauses, {form}"
            print_row(label, PROBLEMS["maxsat"], path, options.repeats)
        tsp, path = PROBLEMS["tsp"], Path(name, "cities.tsp")
        tsp.generators["uniform"](path, rng, size=options.cities)
        print_row(f"{options.cities:,} cities, EUC_2D", tsp, path, options.repeats)


if __name__ == "__main__":
    main()
