"""How well the importance of parameters is recovered from real tuners' runs, and how quickly.

python benchmarks/importance.py recovery|noise|time [--seeds N] [--first N] [--runs N] [--peer
PYTHON]

`--peer` is an interpreter with optuna and scikit-learn, whose fANOVA gets the same runs.
"""

import argparse
import json
import math
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from deadheat.core.parameters import Choices, Range
from deadheat.tuning.importance.tables import tables_of
from tests.tuning.known_shares import CASES, HELD_OUT, NOISES, noise_case, sparse, tuning_runs

TUNERS = "model-race", "iterated-race", "f-race"
PEER = """
import json, sys, time, warnings
import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution
warnings.simplefilter("ignore"), optuna.logging.disable_default_handler()
for line in sys.stdin:
    space, trials = json.loads(line)
    space = {n: CategoricalDistribution(d[0]) if len(d) == 1 else FloatDistribution(*d)
             for n, d in space.items()}
    study = optuna.create_study()
    study.add_trials([optuna.trial.create_trial(params=p, distributions=space, value=v)
                      for p, v in trials])
    start = time.process_time()
    shares = optuna.importance.FanovaImportanceEvaluator(seed=0).evaluate(study)
    total = sum(shares.values())
    print(json.dumps([{n: s / total for n, s in shares.items()}, time.process_time() - start]),
          flush=True)
"""


def estimate(case, configurations, runs):
    start = time.process_time()
    table, _ = tables_of(case.space, configurations, runs, case.is_timed, [])
    return table.set_index("parameter"), time.process_time() - start


def by_peer(peer, case, configurations, runs):
    """It gets each configuration's mean error, less the mean on its instances. It leaves out
    conditional parameters, so it is given only spaces without them."""
    space = {
        p.name: [d.values] if isinstance(d := p.domain, Choices) else [d.low, d.high, d.log]
        for p in case.space.free
    }
    errors = runs["error"] - runs.groupby("instance")["error"].transform("mean")
    trials = [
        (configurations[k], v) for k, v in errors.groupby(runs["configuration"]).mean().items()
    ]
    print(json.dumps([space, trials]), file=peer.stdin, flush=True)
    return json.loads(peer.stdout.readline())


def recovery(options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    peer = options.peer and subprocess.Popen([options.peer, "-c", PEER], **pipes)
    rows = []
    for name, case in (HELD_OUT if options.held_out else CASES).items():
        truth = pd.Series(case.shares).reindex([p.name for p in case.space.free], fill_value=0)
        for tuner in TUNERS:
            for seed in options.seeds:
                data = tuning_runs(case, tuner, options.runs, seed)
                table, seconds = estimate(case, *data)
                table = table.loc[truth.index]
                row = {"case": name, "tuner": tuner, "told": table["share"].notna().all()}
                if row["told"]:
                    inside = (table["low"] <= truth) & (truth <= table["high"])
                    row["worst error"] = (table["share"] - truth).abs().max()
                    row["covered"] = inside[truth > 0].mean()
                    row["inert"] = table["share"][truth == 0].sum()
                row["ms"] = 1000 * seconds
                is_plain = not any(p.parents for p in case.space.free) and not case.is_timed
                if peer and is_plain and np.isfinite(data[1]["error"]).all():
                    shares, seconds = by_peer(peer, case, *data)
                    row["peer's error"] = (pd.Series(shares) - truth).abs().max()
                    row["peer's ms"] = 1000 * seconds
                rows.append(row)
    if peer:
        peer.communicate()
    for key in "case", "tuner":
        means = pd.DataFrame(rows).groupby(key, sort=False).mean(numeric_only=True)
        print(means.round(3).to_string())


def noise(options):
    for name in NOISES:
        case = noise_case(name)
        found = [
            estimate(case, *tuning_runs(case, tuner, options.runs, seed))[0]["share"].notna().any()
            for tuner in TUNERS
            for seed in options.seeds
        ]
        print(f"{name}: shares from {sum(found)} of {len(found)} tunings")


def timing(options):
    """Random configurations in rounds of 20, since a tuner would take far longer than this."""
    rng = np.random.default_rng(0)
    for axes, count, distinct in (6, 300, 100), (10, 100_000, 20_000), (323, 5000, 2000):
        case = sparse(axes)
        assert all(p.domain == Range(0, 1) for p in case.space.free)
        configurations = [case.space.decode(each) for each in rng.random((distinct, axes)).tolist()]
        chosen, rounds = rng.integers(distinct, size=count), np.arange(count) // 20
        errors = np.array([case.mean(each) for each in configurations])[chosen]
        runs = pd.DataFrame(
            {"repeat": 1, "round": rounds, "instance": rounds % 50, "configuration": chosen}
        ).assign(error=errors + rng.normal(0, case.sd, count), capped=False)
        table, seconds = min(
            (estimate(case, configurations, runs) for _ in range(2)), key=lambda e: e[1]
        )
        worst = max(abs(table["share"][name] - share) for name, share in case.shares.items())
        told = "cannot tell" if math.isnan(worst) else f"worst error {worst:.3f}"
        print(f"{axes} parameters, {count:,} runs: {seconds:.3f} CPU s, {told}")


if __name__ == "__main__":
    parts = {"recovery": recovery, "noise": noise, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first", type=int, default=100, help="the first seed")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--peer")
    options = parser.parse_args()
    options.seeds = range(options.first, options.first + options.seeds)
    parts[options.part](options)
