"""Time, memory and size of the whole report.

    python -m benchmarks.report [--instances 500]

The experiments are simulated. The first has the demo's shape, the second is the largest that the
page is laid out for, and the third has many runs, of 30 improvements each. Seconds are wall-clock
and leave out imports and simulation. "Report" is all that follows the statistics: the page, every
figure as PDF and PNG, the tables, the traces and the saved results.

Each case has a process of its own, with one BLAS thread. Memory is that process's peak.
"""

import argparse
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import deadheat.report.write  # noqa: F401  (`publish` would import it on the clock)
from deadheat.core.measures import Analysis
from deadheat.results.results import Results
from deadheat.stats.analyse import analyse
from tests.report import synthetic


def measure(algorithms, classes, design):
    gaps = {f"solver {n}": (600 - 40 * n, 2 * 1.15**n) for n in range(algorithms)}
    evidence = synthetic.evidence(gaps, [f"class {n}" for n in range(classes)], steps=30, **design)
    record = synthetic.record(evidence, allowance=500)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start = time.perf_counter()
        comparison = analyse(evidence, Analysis())
        analysed = time.perf_counter()
        Results(evidence, comparison, record).write_report(folder)
        end = time.perf_counter()
        figures = len(list(folder.glob("figures/*.pdf")))
        size = (folder / "report.html").stat().st_size / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"| {algorithms} | {classes} | {len(evidence.runs):,} | {analysed - start:.1f} "
        f"| {end - analysed:.1f} | {figures} | {size:.1f} | {peak:,.0f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--instances", type=int, default=500, help="in the third case")
    repeated = {"instances": 20, "runs": 1, "repeats": 5}
    many = {"instances": parser.parse_args().instances, "runs": 25}
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print("| Algorithms | Classes | Runs | Statistics s | Report s | Figures | Page MB | Peak MB |")
    print("| ---: " * 8 + "|")
    for case in [(4, 2, repeated), (12, 6, repeated), (8, 1, many)]:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            print(pool.submit(measure, *case).result(), flush=True)


if __name__ == "__main__":
    main()
