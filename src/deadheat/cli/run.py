"""`deadheat run`: the workflow, from any folder."""

import argparse
import os
import sys
from pathlib import Path

from deadheat.cli.bundle import bundled


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument(
        "snakemake",
        nargs=argparse.REMAINDER,
        help="a target (instances, split, tune, test) and Snakemake's own options",
    )


def run(arguments: argparse.Namespace) -> None:
    from deadheat.experiment.reading.yaml_file import read_yaml

    read_yaml(arguments.experiment)  # Snakemake would refuse broken YAML without naming the line
    # The user's words go first: --configfile would take a target after it for a second file.
    words = [*arguments.snakemake, "--snakefile", bundled("Snakefile")]
    words += ["--configfile", arguments.experiment.absolute()]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *words])
