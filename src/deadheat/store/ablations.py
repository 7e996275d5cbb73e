"""An ablation's path on disk: for each step, the parameters changed and the configurations."""

from pathlib import Path

from deadheat.core.runs import Configuration
from deadheat.store.layout import read_json


def read_step(file: Path, step: int) -> tuple[list[str], list[Configuration]]:
    """A step's changed parameters and its configurations. One past the path's end has neither."""
    steps = read_json(file)
    parameters, configurations = steps[step] if step < len(steps) else ([], [])
    return parameters, configurations
