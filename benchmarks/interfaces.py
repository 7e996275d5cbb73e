"""Every command and call, on a usual and a tenfold experiment: python -m benchmarks.interfaces

Wall seconds on 2 cores, start-up included, with the solvers compiled. The usual experiment has 3
algorithms, 20 + 20 TSP instances of 200 cities, 100 tuning runs and 5 test runs, a sweep, an
ablation and three targets. The tenfold one has ten times the instances and the tuning runs. Runs
take half a millisecond, so that the times are deadheat's own. For `solve`, the instance has 1000 or
10,000 cities.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import DEADHEAT, measure, print_table, scratch
from deadheat.problems.catalog import PROBLEMS

CHECKOUT = Path(__file__).parents[1]
SOLVE = "solve --problem tsp --solver ils --cpu-seconds 0.01 cities.tsp"
SNAKEMAKE = [
    DEADHEAT.with_name("snakemake"),
    *("--snakefile", CHECKOUT / "Snakefile", "--configfile", "x.yaml"),
]


def experiment(times):
    cities = {"generator": "clustered", "settings": {"size": 200}}
    sweep = {"parameter": "kicks", "values": [1, 2, 4]}
    return {
        "name": "timed",
        "seed": 8,
        "problem": "tsp",
        "classes": {"cities": cities | {"train": 20 * times, "test": 20 * times}},
        "budget": {"cpu_seconds": 0.0005},
        "tuning": {"runs": 100 * times},
        "analysis": {"targets": [0.01, 0.001, 0]},
        "algorithms": {
            "ils": {"solver": "ils", "sweep": sweep, "ablation": True},
            "mmas": {"solver": "mmas"},
            "local-search": {"solver": "local-search"},
        },
    }


def with_objective(objective, times):
    """On planted QAP instances, whose optimum a run can reach."""
    only = {
        "generator": "planted",
        "settings": {"size": 12},
        "train": 20 * times,
        "test": 20 * times,
    }
    changes = {
        "name": objective,
        "objective": objective,
        "problem": "qap",
        "classes": {"only": only},
    }
    changes["algorithms"] = {name: {"solver": name} for name in ("tabu", "ils", "annealing")}
    return experiment(times) | changes | {"analysis": {"target": 0} if objective == "time" else {}}


def timings(times):
    with scratch({"x.yaml": json.dumps(experiment(times))}) as folder:
        rng = np.random.default_rng(times)
        PROBLEMS["tsp"].generators["uniform"](folder / "cities.tsp", rng, size=1000 * times)

        def command(words):
            return measure([DEADHEAT, *words.split()], folder).seconds

        def python(code):
            return measure([sys.executable, "-c", f"import deadheat; {code}"], folder).seconds

        command("check x.yaml")  # compiles
        yield "`deadheat --help`", command("--help")
        yield "`deadheat init`", command("init new")
        yield "`deadheat solve`", command(SOLVE)
        yield "`deadheat check`", command("check x.yaml")
        for target in "split", "tune", "pilot", "test", "all":
            yield f"`deadheat run`, on to `{target}`", command(f"run x.yaml {target}")
        yield "`deadheat run`, nothing to do", command("run x.yaml")
        yield "`snakemake`, nothing to do", measure(SNAKEMAKE, folder).seconds

        results = folder / "results" / "timed"
        run_id = pd.read_csv(results / "tables" / "runs.csv").run_id.iloc[-1]
        pd.read_parquet(results / "traces.parquet").to_csv(folder / "log.csv", index=False)
        yield "`deadheat replay`", command(f"replay x.yaml {run_id}")
        yield "`deadheat status`", command("status x.yaml")
        yield "`deadheat archive`", command("archive x.yaml all.zip")
        yield "`deadheat prune`", command("prune x.yaml")
        yield "`deadheat compare`", command("compare log.csv --budget 0.0005 --out compared")
        for options in ("--control ils", "--objective integral --targets 0.01,0"):
            words = f"compare log.csv --budget 0.0005 --out compared {options}"
            yield f"`deadheat compare {options}`", command(words)
        runs = pd.read_csv(results / "tables" / "runs.csv")
        runs[["algorithm", "instance", "run", "cost"]].to_excel(folder / "final.xlsx", index=False)
        yield "`deadheat compare`, a workbook", command("compare final.xlsx --out compared")
        yield "`deadheat.run`, nothing to do", python("deadheat.run('x.yaml')")
        yield "`deadheat.compare`", python("deadheat.compare('log.csv', 0.0005).pairwise")
        yield "`deadheat.load`", python("deadheat.load('results/timed').pairwise")
        draw = "deadheat.load('results/timed').diagram('ils', 'mmas').savefig('pair.pdf')"
        yield "`deadheat.load`, and a diagram", python(draw)

        for objective in ("integral", "time"):
            (folder / "y.yaml").write_text(json.dumps(with_objective(objective, times)))
            yield f"`deadheat run`, whole, with `objective: {objective}`", command("run y.yaml")


if __name__ == "__main__":
    usual, tenfold = dict(timings(1)), dict(timings(10))
    rows = ([step, f"{usual[step]:.2f}", f"{tenfold[step]:.2f}"] for step in usual)
    print_table(["Interface", "Usual, s", "Tenfold, s"], rows)
