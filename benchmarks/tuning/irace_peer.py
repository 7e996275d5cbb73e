"""Real irace in one R process, which asks this one for the cost of each run."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from deadheat.core.parameters import Choices


@contextmanager
def irace(rscript, space, start):
    """Gives a function (task, run) -> the configuration that irace picks, or None if it refuses."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "parameters.txt").write_text(_parameters_file(space))
        if start:
            Path(folder, "start.txt").write_text(_configurations_file(space, start))
        command = [rscript, Path(__file__).with_name("irace.R")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, cwd=folder, **pipes) as process:
            yield lambda task, run: _tune(process, task, run)


def _tune(process, task, run):
    """Under the objective `time` irace is told the time spent, and applies the penalty itself."""
    allowance, cutoff = task.effort_allowance or task.allowance, max(task.cutoffs, default=0)
    request = allowance, len(task.instances), task.seed, cutoff, task.penalty
    print(*request, file=process.stdin, flush=True)
    while True:
        kind, count = process.stdout.readline().split()
        rows = [process.stdout.readline().rstrip("\n").split("\t") for _ in range(int(count))]
        if kind != "runs":
            return _configuration(task.space, rows[0]) if rows else None
        runs = [
            run(_configuration(task.space, values), int(instance), int(seed), float(cap))
            for instance, seed, cap, *values in rows
        ]
        results = [max(each.effort, 1) if cutoff else each.cost for each in runs]
        print(*results, sep="\n", file=process.stdin, flush=True)


def _configurations_file(space, configurations):
    def word(parameter, values):
        value, domain = values.get(parameter.name, "NA"), parameter.domain
        is_choice = isinstance(domain, Choices) and parameter.name in values
        return str(domain.values.index(value) if is_choice else value)

    rows = [[word(each, values) for each in space.parameters] for values in configurations]
    return "".join(" ".join(row) + "\n" for row in [space.by_name, *rows])


def _configuration(space, words):
    """Choices travel as their index, and numbers as themselves."""
    values = {}
    for parameter, word in zip(space.parameters, words, strict=True):
        if word != "NA":
            domain = parameter.domain
            is_choice = isinstance(domain, Choices)
            values[parameter.name] = domain.values[int(word)] if is_choice else float(word)
    return space.complete(values)


def _parameters_file(space):
    lines = []
    for parameter in space.parameters:
        domain = parameter.domain
        if isinstance(domain, Choices):
            kind, values = "o" if domain.ordered else "c", range(len(domain.values))
        else:
            kind = ("i" if domain.integer else "r") + (",log" if domain.log else "")
            values = domain.low, domain.high
        line = f'{parameter.name} "" {kind} ({", ".join(map(str, values))})'
        lines.append(line + (f" | {_condition(space, parameter.when)}" if parameter.when else ""))
    return "\n".join(lines) + "\n"


def _condition(space, when):
    """Every condition in these scenarios is on one choice."""
    (parent,) = when.names
    values = space.by_name[parent].domain.values
    allowed = [f'"{index}"' for index, value in enumerate(values) if when.holds({parent: value})]
    return f"{parent} %in% c({', '.join(allowed)})"
