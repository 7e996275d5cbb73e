"""`deadheat prune`: free the disk of what an experiment no longer uses."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument("-n", "--dry-run", action="store_true", help="only say how much it is")
    parser.add_argument("--failed", action="store_true", help="forget failed runs instead")


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.prune import forget_failures, prune

    if arguments.failed:
        count = forget_failures(arguments.experiment, arguments.dry_run)
        if arguments.dry_run:
            print(f"Would forget {count:,} failed runs.")
        else:
            print(f"Forgot {count:,} failed runs. The next `deadheat run` makes them again.")
        return
    files, size = prune(arguments.experiment, arguments.dry_run)
    verb = "Would delete" if arguments.dry_run else "Deleted"
    print(f"{verb} {files:,} files ({size / 2**20:,.1f} MB) that the experiment no longer uses.")
