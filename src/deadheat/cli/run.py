"""`deadheat run`: the workflow, from any folder."""

import argparse
import os
from pathlib import Path

from deadheat.workflow.launch import snakemake_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument(
        "snakemake",
        nargs=argparse.REMAINDER,
        help="a target (instances, split, tune, pilot, test) and Snakemake's own options",
    )


def run(arguments: argparse.Namespace) -> None:
    command, environment = snakemake_command(arguments.experiment, arguments.snakemake)
    os.execve(command[0], command, environment)
