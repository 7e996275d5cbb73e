"""Expected running times, beside cocopp's on the same logs.

    python benchmarks/running_times.py PYTHON

PYTHON is an interpreter with `coco-experiment` and `cocopp`. It runs two evolution strategies on
the 24 BBOB functions under COCO's own logger, some with budgets so uneven that failed runs end at
different times. Both tools then read those logs.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import deadheat

TARGETS = [100, 10, 1, 0.1, 0.01, 1e-4, 1e-6]
PEER = """
import json, sys, cocoex, cocopp, numpy as np

rng, rows = np.random.default_rng(0), []
for name, growth in (("steady", 1.2), ("eager", 2.0)):
    observer = cocoex.Observer("bbob", f"result_folder: {name} algorithm_name: {name}")
    for problem in cocoex.Suite("bbob", "instances: 1-5", "dimensions: 2,5"):
        problem.observe_with(observer)
        x, step = rng.uniform(-4, 4, problem.dimension), 2.0
        best, budget = problem(x), rng.integers(300, 600) if name == "eager" else 600
        while problem.evaluations < budget and not problem.final_target_hit:
            if (value := problem(y := x + step * rng.standard_normal(len(x)))) < best:
                x, best, step = y, value, step * growth
            else:
                step *= growth**-0.25
        problem.free()
    for data in cocopp.pproc.DataSetList(f"exdata/{name}"):
        targets = json.loads(sys.argv[1])
        for target, time in zip(targets, data.detERT(targets)):
            rows.append((f"{data.dim}D", data.funcId, name, target, float(time)))
json.dump(rows, open("peer.json", "w"))
"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.argv[1], "-c", PEER, json.dumps(TARGETS)]
        subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        keys = ["class", "function", "algorithm", "target"]
        rows = json.loads(Path(folder, "peer.json").read_text())
        results = deadheat.compare(Path(folder, "exdata"), targets=TARGETS, budget=600)
    ours = results.comparison.instance_expected_times
    ours = ours.assign(function=ours["instance"].str.extract(r"f(\d+)")[0].astype(int))
    both = ours.merge(pd.DataFrame(rows, columns=[*keys, "peer"]), on=keys, validate="1:1")
    agree = np.isclose(both["expected_time"], both["peer"], rtol=1e-9)
    partly = (both["reached"] > 0) & (both["reached"] < both["runs"])
    print(f"{agree.sum()} of {len(both)} expected running times agree to 9 digits.")
    print(f"{np.isfinite(both['peer']).sum()} are finite, and {partly.sum()} count failed runs.")
    print(both[~agree].to_string() if not agree.all() else "", end="")


if __name__ == "__main__":
    main()
