"""`deadheat replay`: one recorded run again."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiment", type=Path, help="the experiment file")
    parser.add_argument("run_id", help="from the report or from tables/runs.csv")


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.replay import replay

    for line in replay(arguments.experiment, arguments.run_id):
        print(line, flush=True)
