"""How long `deadheat compare` takes to read a large table, up to where the statistics start.

Each table is written to a temporary folder and timed in CPU seconds. The best repeat counts.

    python benchmarks/reading_logs.py [--rows 1000000] [--repeats 3]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from deadheat.formats.logs.options import Options
from deadheat.formats.logs.read import read_logs


def runs(rng, rows, steps):
    """Ten algorithms with ten runs on each instance, and `steps` rows to a run."""
    run, step = np.divmod(np.arange(rows), steps)
    return pd.DataFrame(
        {
            "algorithm": [f"solver-{number}" for number in run % 10],
            "instance": [f"instance-{number}" for number in run // 100],
            "run": run // 10 % 10,
            "cpu_seconds": (step + 1) / steps * 60,
            "cost": 1e6 / (step + 1) + rng.random(rows),
        }
    )


def tables(folder, rows):
    rng = np.random.default_rng(1)
    traces, finals = runs(rng, rows, 100), runs(rng, rows, 1)
    traces.to_csv(path := folder / "traces.csv", index=False)
    yield "Improvements, CSV", path
    traces.to_csv(path := folder / "commas.csv", index=False, sep=";", decimal=",")
    yield "Improvements, CSV with decimal commas", path
    traces.to_csv(path := folder / "traces.zip", index=False, compression=zipped("traces.csv"))
    yield "Improvements, zipped CSV", path
    traces.to_parquet(path := folder / "traces.parquet")
    yield "Improvements, Parquet", path
    finals.to_csv(path := folder / "finals.csv", index=False)
    yield "Final results, CSV", path
    wide = finals.pivot(index=["instance", "run"], columns="algorithm", values="cost")
    wide.to_csv(path := folder / "wide.csv")
    yield "The same with a column for each algorithm", path


def zipped(name):
    return {"method": "zip", "archive_name": name, "compresslevel": 1}


def seconds(path):
    start = time.process_time()
    read_logs([path], Options())
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=10**6)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| Table | MB | CPU seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for label, path in tables(Path(name), options.rows):
            best = min(seconds(path) for _ in range(options.repeats))
            print(f"| {label} | {path.stat().st_size / 1e6:.0f} | {best:.1f} |", flush=True)


if __name__ == "__main__":
    main()
