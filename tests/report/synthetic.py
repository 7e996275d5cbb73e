"""Made-up experiments whose truth is known, for the report's tests and its benchmark."""

import numpy as np
import pandas as pd

from deadheat.core.measures import Analysis
from deadheat.core.provenance import (
    AlgorithmDescription,
    ClassDescription,
    Failure,
    Provenance,
    TuningDescription,
)
from deadheat.core.runs import Budget
from deadheat.report.record import Record
from deadheat.stats.evidence import Evidence

BEST, RANDOM = 1000.0, 2000.0
HOSTILE = ["<b>", "a_b$", "=1+1", "NA", r"[$\foo{$ & #é(μ+λ)中"]


def evidence(gaps, classes=("uniform",), instances=12, runs=3, repeats=1, steps=12, crashes=()):
    """Runs of 1 s whose distance from BEST falls from `gaps[name][0]` to `gaps[name][1]`.

    Every tenth run of the algorithms in `crashes` fails before it has a solution.
    """
    rng = np.random.default_rng(0)
    names = [f"i{number:02}" for number in range(instances)]
    levels = {"class": classes, "algorithm": list(gaps), "repeat": range(repeats)}
    levels |= {"instance": names, "run": range(runs)}
    table = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    first, last = np.log(np.array([gaps[name] for name in table["algorithm"]], dtype=float)).T
    hardness = table["instance"].map(dict(zip(names, rng.normal(0, 0.4, instances), strict=True)))
    progress = np.sort(rng.random((len(table), steps)))
    progress[:, 0] *= 0.1
    progress[:, -1] = 0.95 + 0.05 * progress[:, -1]
    progress.sort()
    luck = hardness.to_numpy() + rng.normal(0, 0.2, len(table))
    cost = BEST + np.exp((first + luck)[:, None] + (last - first)[:, None] * progress)
    seconds = 1e-3 * 1e3**progress
    rate = 1e6 * (1 + pd.factorize(table["algorithm"])[0] // 2)
    failed = (table["algorithm"].isin(crashes) & (table.index % 10 == 0)).to_numpy()
    improvements = pd.DataFrame(
        {
            "row": np.repeat(table.index, steps),
            "cost": cost.ravel(),
            "cpu_seconds": seconds.ravel(),
            "work": (seconds * rate[:, None]).round().ravel(),
        }
    )[np.repeat(~failed, steps)].reset_index(drop=True)
    table = table.assign(
        status=np.where(failed, "crashed", "ok"),
        cost=np.where(failed, np.inf, cost[:, -1]),
        cpu_seconds=1.0,
        work=rate,
        run_id=[f"r{row:06}" for row in table.index],
        seed=table["run"] + 100,
        restarts=0,
        checked=~failed,
        cpu_model="Made-up CPU",
    )
    known = table[["class", "instance"]].drop_duplicates(ignore_index=True)
    known = known.assign(reference=BEST, proven=True, random_cost=RANDOM, worst_cost=np.nan)
    return Evidence(table, improvements, known, "cpu_seconds", 1.0)


def record(found, tuners=None, allowance=60):
    """The record of an experiment that gave `found`. `tuners` names the unusual ones."""
    runs = found.runs
    classes, repeats = list(runs["class"].unique()), runs["repeat"].nunique()
    algorithms = tuple(
        AlgorithmDescription(
            name,
            "built-in",
            "tabu",
            (tuners or {}).get(name, "iterated-race"),
            True,
            {"tenure": "a number from 0.1 to 10 (log scale)", "aspiration": "one of on, off"},
            (),
            "a1",
        )
        for name in runs["algorithm"].unique()
    )
    tunings = tuple(
        _tuning(name, algorithm, repeat, allowance)
        for name in classes
        for algorithm in algorithms
        for repeat in range(repeats)
    )
    failures = tuple(
        Failure(
            run["run_id"],
            "test",
            *(run[key] for key in ("class", "algorithm", "instance", "status")),
            "it ended with signal 11",
            "reading <input>\nSegmentation fault",
            f"deadheat replay made-up.yaml {run['run_id']}",
        )
        for _, run in runs[runs["status"] != "ok"].iterrows()
    )
    tests = runs["instance"].nunique()
    provenance = Provenance(
        name="made-up",
        seed=1,
        problem="qap",
        maximize=found.maximize,
        budget=Budget(found.effort, found.budget),
        tuning_runs=allowance,
        repeats=repeats,
        test_runs=runs["run"].nunique(),
        analysis=Analysis(),
        classes=tuple(ClassDescription(name, "made up", 10, tests, {}, "c1") for name in classes),
        algorithms=algorithms,
        tunings=tunings,
        failures=failures,
        versions={"deadheat": "0.1"},
        digest="e1",
    )
    test = found.instances[["class", "instance", "reference", "random_cost"]].assign(set="test")
    train = pd.DataFrame({"class": classes, "instance": "t0", "set": "train", "reference": 900.0})
    instances = pd.concat([train, test], ignore_index=True).assign(sha256="ab" * 32)
    return Record(provenance, instances, *_races(tunings))


def _tuning(class_name, algorithm, repeat, allowance):
    tuned = algorithm.tuner != "none"
    return TuningDescription(
        class_name=class_name,
        algorithm=algorithm.name,
        repeat=repeat,
        tuner=algorithm.tuner,
        seed=repeat,
        runs=allowance * tuned,
        failed=0,
        cpu_seconds=1.0 * allowance * tuned,
        configuration={"tenure": 10.0 - repeat, "aspiration": "on"},
        command_line=f"deadheat solve --solver tabu --set tenure={10 - repeat} --set aspiration=on",
        at_edge=("tenure",) if tuned and not repeat else (),
        training_error=0.004 if tuned else None,
        digest="t1",
    )


def _races(tunings):
    """Rounds of six configurations, of which one drops out after each instance."""
    rounds = [(each, f"t{step}") for step in range(6) for each in range(6 - step)]
    runs, leads = [], []
    for tuning in tunings:
        key = tuning.class_name, tuning.algorithm, tuning.repeat
        for run in range(tuning.runs):
            race, place = divmod(run, len(rounds))
            configuration, instance = rounds[place]
            status = "crashed" if run == 5 else "ok"
            runs.append((*key, race, 6 * race + configuration, instance, 950.0, status))
            if place == len(rounds) - 1:
                leads.append((*key, run + 1, 6 * race))
    keys = ["class", "algorithm", "repeat"]
    return (
        pd.DataFrame(runs, columns=[*keys, "round", "configuration", "instance", "cost", "status"]),
        pd.DataFrame(leads, columns=[*keys, "runs", "configuration"]),
    )
