"""`deadheat archive`: one zip with all that a referee needs."""

import argparse
from pathlib import Path

MOST_DATA_MB = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "experiment", type=Path, help="the experiment file, or the folder of a report from logs"
    )
    parser.add_argument("out", type=Path, metavar="OUT.zip", help="the archive to write")
    for name, purpose in (
        ("add", "also these files, such as a compiled solver's source"),
        ("without", "list these files by their checksums only"),
    ):
        parser.add_argument(
            f"--{name}", action="extend", nargs="+", default=[], metavar="PATH", help=purpose
        )
    parser.add_argument(
        "--data-mb",
        type=_megabytes,
        default=MOST_DATA_MB,
        metavar="MB",
        help=f"the most code and data; the largest files are left out (default: {MOST_DATA_MB})",
    )
    parser.add_argument(
        "--keep-paths", action="store_true", help="let in files that name this machine's folders"
    )


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.archive.contents import Options
    from deadheat.commands.archive.write import write_archive
    from deadheat.report.wording import listed

    options = Options(arguments.add, arguments.without, arguments.data_mb, arguments.keep_paths)
    staged = write_archive(arguments.experiment, arguments.out, options)
    print(f"Wrote {arguments.out} ({arguments.out.stat().st_size / 1e6:,.1f} MB).")
    if staged.own:
        nearest_first = sorted(staged.own, key=lambda name: (name.count("/"), name))
        print(f"Your files in it: {listed(nearest_first, most=20)}.")
    for reason in sorted({each.reason for each in staged.omissions}):
        names = sorted({each.name for each in staged.omissions if each.reason == reason})
        print(f"Left out ({reason}): {listed(names, most=5)}.")
    for remark in staged.remarks:
        print(remark)


def _megabytes(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is no size. Give a number such as 500.")
    return float(text)
