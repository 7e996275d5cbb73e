"""How good a configuration each tuner finds, beside irace with its default settings.

    python -m benchmarks.tuning.regret --half held-out --seeds 40 model-race:500 irace:1000

Each seed draws a new training set, the same for every tuner, and no tuner gets a starting
configuration. A cell is the mean over seeds ± its standard error: regret for a synthetic scenario
(synthetic.py), and the gap on unseen instances for a real one (real.py). The last rows are
geometric means over scenarios. irace is left out unless Rscript is on the PATH or given by
--rscript. No figure depends on the machine's load.
"""

import argparse
import json
import pkgutil
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.tuning import real, synthetic
from benchmarks.tuning.irace_peer import irace
from deadheat.core.measures import Statistic
from deadheat.core.runs import Status
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.loop import tune
from deadheat.tuning.task import Observation, Task

HALVES = {
    "development": synthetic.DEVELOPMENT | real.DEVELOPMENT,
    "held-out": synthetic.HELD_OUT | real.HELD_OUT,
}


def task_of(scenario, allowance, seed):
    reference_costs, cost = scenario.training(seed)
    return Task(
        scenario.space, (), reference_costs, allowance, seed, scenario.error, Statistic()
    ), cost


def submitter(cost):
    return lambda trial, cap: lambda: Observation(cost(*trial), 1, Status.OK)


@contextmanager
def chooser(tuner, scenario, rscript):
    """Gives a function (allowance, seed) -> the configuration that `tuner` picks."""

    def by_irace(allowance, seed):
        reference_costs, cost = scenario.training(seed)
        return run_irace(len(reference_costs), cost, allowance, seed)

    def by_deadheat(allowance, seed):
        task, cost = task_of(scenario, allowance, seed)
        make_tuner = pkgutil.resolve_name(TUNERS[tuner])
        return tune(make_tuner, task, submitter(cost)).configuration

    if tuner == "irace":
        with irace(rscript, scenario.space) as run_irace:
            yield by_irace
    else:
        yield by_deadheat


def scores(name, scenario, entrant, options):
    tuner, allowance = entrant.split(":")
    kept = options.cache and options.cache / f"{name}.{tuner}.{allowance}.json"
    found = json.loads(kept.read_text()) if kept and kept.exists() else []
    if len(found) < options.seeds:
        with chooser(tuner, scenario, options.rscript) as choose:
            for seed in range(len(found) + 1, options.seeds + 1):
                found.append(scenario.score(choose(int(allowance), seed)))
                if kept:
                    kept.write_text(json.dumps(found))
    return np.array(found[: options.seeds])


def read_options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("entrants", nargs="*", default=["model-race:500", "irace:1000"])
    parser.add_argument("--half", choices=HALVES, default="development")
    parser.add_argument("--only", action="append", metavar="SCENARIO")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--rscript", default=shutil.which("Rscript"))
    parser.add_argument("--cache", type=Path, help="a folder; empty it when a tuner changes")
    return parser.parse_args()


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    options = read_options()
    entrants = [e for e in options.entrants if options.rscript or not e.startswith("irace:")]
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
    print_row("Scenario", *entrants)
    print_row("---", *["---:"] * len(entrants))
    means = {}
    for name, scenario in HALVES[options.half].items():
        if not options.only or name in options.only:
            found = np.array([scores(name, scenario, entrant, options) for entrant in entrants])
            mean, error = found.mean(axis=1), found.std(axis=1, ddof=1) / options.seeds**0.5
            print_row(name, *(f"{m:.2f} ± {e:.2f}" for m, e in zip(mean, error, strict=True)))
            means.setdefault(scenario.unit, []).append(mean)
    for unit, rows in means.items():
        overall = np.exp(np.log(rows).mean(axis=0))
        print_row(f"Geometric mean {unit}", *(f"{value:.2f}" for value in overall))


if __name__ == "__main__":
    main()
