"""`deadheat run`: the workflow, from any folder."""

import argparse
import os
import sys
from pathlib import Path

from deadheat.cli.bundle import bundled
from deadheat.store.layout import EXPERIMENT_VARIABLE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument(
        "snakemake",
        nargs=argparse.REMAINDER,
        help="a target (instances, split, tune, pilot, test) and Snakemake's own options",
    )


def run(arguments: argparse.Namespace) -> None:
    # Not --configfile: Snakemake would parse it too, by other rules and with poorer messages.
    os.environ[EXPERIMENT_VARIABLE] = str(arguments.experiment)
    words = [*arguments.snakemake, "--snakefile", bundled("Snakefile")]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *words])
