"""`deadheat status`: where a running or stopped experiment stands."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.status import status

    print(*status(arguments.experiment), sep="\n")
