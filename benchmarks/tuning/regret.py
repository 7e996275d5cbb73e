"""How good a configuration each tuner finds, beside irace with its default settings.

    python -m benchmarks.tuning.regret --half held-out model-race:500 irace:1000
    python -m benchmarks.tuning.regret --objective time model-race:1 uncapped:1 irace:4
    python -m benchmarks.tuning.regret --good-start model-race:500

An entrant is TUNER:RUNS or, for time, TUNER:MULTIPLE of the scenario's allowance. A further :SEEDS
overrides --seeds. `uncapped` is
`model-race` without capping. Each seed draws a new training set, the same for every tuner. A cell
is the mean score over seeds ± its standard error: see synthetic.py, real.py and timed.py. With
--good-start it is the test error over the start's. The last rows are geometric means over
scenarios, less any that irace refused (nan). irace is left out unless Rscript is on the PATH or
given by --rscript. No figure depends on the machine's load.
"""

import argparse
import json
import pkgutil
import shutil
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.tuning import real, synthetic, timed
from benchmarks.tuning.irace_peer import irace
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.loop import tune

SCENARIOS = {
    ("cost", "development"): synthetic.DEVELOPMENT | real.DEVELOPMENT,
    ("cost", "held-out"): synthetic.HELD_OUT | real.HELD_OUT,
    ("time", "development"): timed.DEVELOPMENT,
    ("time", "held-out"): timed.HELD_OUT,
}


def tuned(tuner, task, run):
    if tuner == "uncapped":
        tuner, task = "model-race", replace(task, capping=False)
    make_tuner = pkgutil.resolve_name(TUNERS[tuner])
    return tune(make_tuner, task, lambda trial, cap: partial(run, *trial, cap))


def scores(name, scenario, entrant, options):
    tuner, allowance, *own_seeds = entrant.split(":")
    seeds = int(own_seeds[0]) if own_seeds else options.seeds
    label = f"{name}.{tuner}.{allowance}{'.good-start' * options.good_start}.json"
    kept = options.cache and options.cache / label
    found = json.loads(kept.read_text()) if kept and kept.exists() else []
    if len(found) >= seeds:
        return found[:seeds]

    def training(seed):
        task, run = scenario.training(seed, json.loads(allowance))
        return replace(task, start=(scenario.start,)) if options.good_start else task, run

    first, _ = training(1)
    peer = irace(options.rscript, first.space, first.start) if tuner == "irace" else nullcontext()
    unit = options.good_start and scenario.error(scenario.start)
    with peer as by_irace:
        for seed in range(len(found) + 1, seeds + 1):
            task, run = training(seed)
            chosen = by_irace(task, run) if by_irace else tuned(tuner, task, run).configuration
            if chosen is None:
                found.append(np.nan)
            else:
                found.append(scenario.error(chosen) / unit if unit else scenario.score(chosen))
            if kept:
                kept.write_text(json.dumps(found))
    return found


def read_options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("entrants", nargs="+")
    parser.add_argument("--objective", choices=["cost", "time"], default="cost")
    parser.add_argument("--half", choices=["development", "held-out"], default="development")
    parser.add_argument("--kind", choices=["real", "synthetic"])
    parser.add_argument("--only", action="append", metavar="SCENARIO")
    parser.add_argument("--good-start", action="store_true")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--rscript", default=shutil.which("Rscript"))
    parser.add_argument("--cache", type=Path, help="a folder; empty it when a tuner changes")
    return parser.parse_args()


def is_chosen(name, scenario, options):
    is_synthetic = isinstance(scenario, synthetic.Synthetic | timed.SyntheticTimed)
    kind = "synthetic" if is_synthetic else "real"
    return options.kind in (None, kind) and (not options.only or name in options.only)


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
    for name, scenario in SCENARIOS[options.objective, options.half].items():
        if is_chosen(name, scenario, options):
            found = [scores(name, scenario, entrant, options) for entrant in entrants]
            mean = [np.mean(own) for own in found]
            error = [np.std(own, ddof=1) / len(own) ** 0.5 for own in found]
            print_row(name, *(f"{m:.2f} ± {e:.2f}" for m, e in zip(mean, error, strict=True)))
            unit = "error over the start's" if options.good_start else scenario.unit
            if not np.isnan(mean).any():
                means.setdefault(unit, []).append(mean)
    for unit, rows in means.items():
        overall = np.exp(np.log(rows).mean(axis=0))
        print_row(f"Geometric mean {unit}", *(f"{value:.2f}" for value in overall))


if __name__ == "__main__":
    main()
