"""Running an experiment from Python."""

import subprocess
import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, overload

from deadheat.core.errors import DeadheatError
from deadheat.resolving.load import load_experiment, load_mapping
from deadheat.results.results import Results, TuningResults, load
from deadheat.store.layout import Layout
from deadheat.workflow.launch import snakemake_command

Given = str | PathLike[str] | Mapping[str, Any]


@overload
def run(
    experiment: Given, target: Literal["all", "pilot", "tune"] = ..., cores: int | None = ...
) -> Results: ...
@overload
def run(experiment: Given, target: str, cores: int | None = ...) -> Results | None: ...
def run(experiment: Given, target: str = "all", cores: int | None = None) -> Results | None:
    """Make the runs that are missing, as `deadheat run` does, and give the results.

    `experiment` is a file, or a dict with the same keys. In a dict, paths are relative to the
    current folder, and a solver, problem, generator or tuner may be the object itself. The targets
    `instances`, `split` and `test` give None.
    """
    if isinstance(experiment, Mapping):
        loaded = load_mapping(experiment)
    else:
        loaded = load_experiment(Path(experiment))
    layout = Layout.of(loaded.name)
    words = [target, "--quiet", "all", *([] if cores is None else ["--cores", str(cores)])]
    _follow(*snakemake_command(loaded.file, words), layout)
    if target == "tune":
        return TuningResults(layout.root)
    return load(layout.published(target == "pilot")) if target in ("all", "pilot") else None


def _follow(command: list[str], environment: dict[str, str], layout: Layout) -> None:
    """Its lines pass through Python's stderr, which is what a notebook shows."""
    lines = []
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT, text=True, errors="replace",
    ) as process:  # fmt: skip
        assert process.stdout
        try:
            for line in process.stdout:
                lines.append(line)
                print(line, end="", file=sys.stderr, flush=True)
        except BaseException:
            process.kill()  # its jobs then end themselves
            raise
    if process.returncode:
        raise DeadheatError("".join(lines[-60:]).strip())
