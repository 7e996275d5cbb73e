"""`deadheat check`: find out in a minute what would otherwise fail after a day."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.check import check

    for line in check(arguments.experiment):
        print(line, flush=True)
