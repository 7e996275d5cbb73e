"""`deadheat prune`: free the disk of what an experiment no longer uses."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument("-n", "--dry-run", action="store_true", help="only say how much it is")


def run(arguments: argparse.Namespace) -> None:
    from deadheat.experiment.prune import prune

    files, size = prune(arguments.experiment, arguments.dry_run)
    verb = "Would delete" if arguments.dry_run else "Deleted"
    print(f"{verb} {files:,} files ({size / 2**20:,.1f} MB) that the experiment no longer uses.")
