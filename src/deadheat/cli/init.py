"""`deadheat init`: an experiment to start from."""

import argparse
import shlex
import shutil
from pathlib import Path

from deadheat.cli.bundle import bundled
from deadheat.core.errors import DeadheatError

_EXAMPLE = ("experiment.yaml", "descent.py")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write it")
    parser.add_argument(
        "--from-irace", type=Path, metavar="SCENARIO", help="convert this irace scenario"
    )


def run(arguments: argparse.Namespace) -> None:
    folder = arguments.folder
    if arguments.from_irace:
        from deadheat.experiment.irace.convert import init_from_irace

        for note in init_from_irace(folder, arguments.from_irace):
            print(f"- {note}")
    else:
        _copy_example(folder)
    experiment = shlex.quote(str(folder / "experiment.yaml"))
    print(f"Wrote {experiment}. Next:\n  deadheat check {experiment}\n  deadheat run {experiment}")


def _copy_example(folder: Path) -> None:
    for name in _EXAMPLE:
        if (folder / name).exists():
            raise DeadheatError(f"{folder / name} is there already. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in _EXAMPLE:
        shutil.copyfile(bundled(f"examples/python-solver/{name}"), folder / name)
