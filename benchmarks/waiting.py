"""How long users wait for deadheat itself: python -m benchmarks.waiting [OTHER_DEADHEAT] [CASE...]

Every case starts from an empty results folder, on 2 cores, with the built-in solvers compiled.
Given the `deadheat` command of another installation, the two take turns. A figure is the median
wall time of three turns, but `forty` is the CPU time of one.

python    Three Python solvers whose runs cost nothing: 100 tuning runs each, on 12 + 12 files.
commands  The same as shell scripts.
built-in  tabu, ils and annealing on 12 + 12 generated QAP instances, with runs of 0.2 ms.
forty     One Python solver in forty fixed configurations, with 2 runs on each of 30 files.
compare   A table of the final results of 3 algorithms, with 10 runs on each of 12 instances.
traces    The same with 20 improvements in each run.
large     The same for 8 algorithms, with 25 runs on each of 500 instances: 2 million rows.
"""

import itertools
import json
import random
import statistics
import sys

from benchmarks.commands import DEADHEAT, measure, print_table, scratch

SOLVER = """
def solve(instance, params, rng, run):
    run.charge(3)
    run.report(1 + rng.random() + params["shift"] + abs(params.get("x", 0) - 0.3))
"""
SCRIPT = '#!/bin/sh\necho "cost $(($1 % 100 + $2))$3 work 3"\n'
RUN = ["run", "experiment.yaml", "--cores", "2"]
SPACE = {"x": {"range": [0.0, 1.0]}}


def experiment(algorithms, train=12, test=12, **more):
    content = {"name": "timed", "seed": 1, "problem": "opaque", "budget": {"work": 3}}
    content["classes"] = {"only": {"files": "data", "train": train, "test": test}}
    content |= {"tuning": {"runs": 100}, "algorithms": algorithms, **more}
    files = {f"data/{number}.txt": str(number) for number in range(train + test)}
    files |= {f"s{n}.py": SOLVER for n in range(3)}
    return files | {"experiment.yaml": json.dumps(content), "s.sh": SCRIPT}, RUN


def python(shift, file="s0", **more):
    return {"solver": f"{file}.py:solve", "fixed": {"shift": shift}, **more}


def command(shift):
    space = {"x": {"range": [0, 99], "integer": True}}
    return {"command": ["./s.sh", "{seed}", str(shift), ".{x}", "{instance}"], "space": space}


def built_in():
    only = {"generator": "uniform", "settings": {"size": 20}, "train": 12, "test": 12}
    algorithms = {name: {"solver": name} for name in ("tabu", "ils", "annealing")}
    more = {"problem": "qap", "classes": {"only": only}, "budget": {"cpu_seconds": 0.0002}}
    return experiment(algorithms, **more)


def table(steps, algorithms=3, instances=12, runs=10):
    rng, rows = random.Random(0), ["algorithm,instance,run,cost" + ",seconds" * (steps > 1)]
    for instance, run, algorithm in itertools.product(*map(range, (instances, runs, algorithms))):
        cost = 2000.0
        for step in range(1, steps + 1):
            cost -= rng.uniform(0, 10 + algorithm)
            cells = [f"a{algorithm}", f"i{instance}", run, f"{cost:.2f}"]
            rows.append(",".join(map(str, cells + [step / steps] * (steps > 1))))
    words = ["compare", "log.csv", "--out", "report", *["--budget", "1"] * (steps > 1)]
    return {"log.csv": "\n".join(rows)}, words


CASES = {
    "python": experiment({f"a{n}": python(n / 4, f"s{n}", space=SPACE) for n in range(3)}),
    "commands": experiment({f"a{n}": command(30 * n) for n in range(3)}),
    "built-in": built_in(),
    "forty": experiment({f"a{n}": python(n / 99) for n in range(40)}, 0, 30, testing={"runs": 2}),
    "compare": table(1),
    "traces": table(20),
    "large": table(20, algorithms=8, instances=500, runs=25),
}


def spent(program, case):
    files, words = CASES[case]
    with scratch(files) as folder:
        used = measure([program, *words], folder, PYTHONDONTWRITEBYTECODE="")
    return used.cpu_seconds if case == "forty" else used.seconds


def row(case, programs):
    for program in programs if case != "forty" else ():
        spent(program, case)  # compiles
    turns = [
        [spent(program, case) for program in programs] for _ in range(1 if case == "forty" else 3)
    ]
    ours, *other = map(statistics.median, zip(*turns, strict=True))
    return (
        case,
        f"{ours:.2f}",
        *(f for each in other for f in (f"{each:.2f}", f"{ours / each:.2f}")),
    )


if __name__ == "__main__":
    other = [word for word in sys.argv[1:] if word not in CASES]
    cases = [word for word in sys.argv[1:] if word in CASES] or CASES
    headings = ["Case", "Seconds", *["The other", "Ratio"] * len(other)]
    print_table(headings, (row(case, [DEADHEAT, *other]) for case in cases))
