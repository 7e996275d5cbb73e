"""Real irace in one R process, which asks this one for the cost of each run."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from deadheat.core.parameters import Choices


@contextmanager
def irace(rscript, space):
    """Gives a function (instances, cost, allowance, seed) -> the configuration that irace picks."""
    with tempfile.TemporaryDirectory() as folder:
        parameters = Path(folder, "parameters.txt")
        parameters.write_text(_parameters_file(space))
        command = [rscript, Path(__file__).with_name("irace.R"), parameters]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, cwd=folder, **pipes) as process:
            yield lambda *terms: _tune(process, space, *terms)


def _tune(process, space, instances, cost, allowance, seed):
    print(allowance, instances, seed, file=process.stdin, flush=True)
    while True:
        kind, count = process.stdout.readline().split()
        rows = [process.stdout.readline().rstrip("\n").split("\t") for _ in range(int(count))]
        if kind == "best":
            return _configuration(space, rows[0])
        costs = [cost(_configuration(space, row[2:]), int(row[0]), int(row[1])) for row in rows]
        print(*costs, sep="\n", file=process.stdin, flush=True)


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
