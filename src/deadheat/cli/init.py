"""`deadheat init`: an experiment to start from."""

import argparse
import shlex
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.text import read_text
from deadheat.workflow.bundle import bundled

_EXAMPLE = ("experiment.yaml", "descent.py")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write it")
    parser.add_argument(
        "--from-irace", type=Path, metavar="SCENARIO", help="convert this irace scenario"
    )


def run(arguments: argparse.Namespace) -> None:
    folder = arguments.folder
    if arguments.from_irace:
        from deadheat.formats.irace.convert import convert

        draft = convert(arguments.from_irace, folder)
        _write_new(folder, draft.files)
        for note in draft.notes:
            print(f"- {note}")
    else:
        example = bundled("examples/python-solver")
        _write_new(folder, {name: read_text(example / name) for name in _EXAMPLE})
    experiment = shlex.quote(str(folder / "experiment.yaml"))
    print(f"Wrote {experiment}. Next:\n  deadheat check {experiment}\n  deadheat run {experiment}")


def _write_new(folder: Path, files: dict[str, str]) -> None:
    for name in files:
        if (folder / name).exists():
            raise DeadheatError(f"{folder / name} is there already. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise DeadheatError(
            f"{error.filename}: cannot be written ({error.strerror}). Choose another folder."
        ) from None
