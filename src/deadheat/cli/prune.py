"""`deadheat prune`: free the disk of what an experiment no longer uses."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument("-n", "--dry-run", action="store_true", help="only say how much it is")
    parser.add_argument("--failed", action="store_true", help="forget failed runs instead")
    parser.add_argument(
        "--all", action="store_true", help="also what other files of the same name use"
    )


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.prune import forget_failures, prune

    if arguments.failed:
        count = forget_failures(arguments.experiment, arguments.dry_run)
        if arguments.dry_run:
            print(f"Would forget {count:,} failed runs.")
        else:
            print(f"Forgot {count:,} failed runs. The next `deadheat run` makes them again.")
        return
    files, size, others = prune(arguments.experiment, arguments.dry_run, arguments.all)
    verb = "Would delete" if arguments.dry_run else "Deleted"
    print(f"{verb} {files:,} files ({size / 1e6:,.1f} MB) that the experiment no longer uses.")
    for other in others:
        print(f"{other} has the same name, and what it uses is kept. --all deletes that too.")
