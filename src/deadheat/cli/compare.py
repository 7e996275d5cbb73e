"""`deadheat compare`: the report from logs that already exist."""

import argparse
from pathlib import Path
from typing import Any, get_args

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ErrorKind
from deadheat.core.runs import Effort

_SETTINGS: dict[str, dict[str, Any]] = {
    "budget": {
        "type": float,
        "metavar": "B",
        "help": "the effort to compare at; needed if the runs end at different efforts",
    },
    "effort": {"choices": get_args(Effort), "help": "the clock (default: cpu_seconds, if logged)"},
    "maximize": {"action": "store_true", "help": "higher values are better"},
    "references": {"type": Path, "metavar": "FILE", "help": "a table of best-known values"},
    "error": {
        "choices": [kind for kind in get_args(ErrorKind) if kind != "uniform"],
        "help": "how a run is scored (default: relative if it is defined, else absolute)",
    },
    "statistic": {
        "type": lambda text: dict([text.split("=", 1)]) if "=" in text else text,
        "metavar": "S",
        "help": "mean (default), median, quantile=0.75 or below=0.01",
    },
    "alpha": {"type": float, "help": "the chance of any false winner (default: 0.05)"},
    "speed_factor": {
        "type": float,
        "metavar": "F",
        "help": "the slow-down that a bold win survives (default: 2)",
    },
    "margin": {"type": float, "help": "the largest difference in error that is a dead heat"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="+",
        type=Path,
        metavar="LOG",
        help="a CSV or Parquet table, an IOHprofiler folder, or a folder of deadheat's results",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the report's folder"
    )
    for name, details in _SETTINGS.items():
        parser.add_argument(_option(name), default=None, **details)
    parser.add_argument("--instance", metavar="NAME", help="report on this instance alone")
    parser.add_argument(
        "--class", dest="class_name", metavar="NAME", help="the class of --instance, if ambiguous"
    )


def run(arguments: argparse.Namespace) -> None:
    from deadheat.commands.compare import compare
    from deadheat.results.results import holds_results, load

    logs: list[Path] = arguments.logs
    given = {name: vars(arguments)[name] for name in _SETTINGS if vars(arguments)[name] is not None}
    if arguments.class_name is not None and arguments.instance is None:
        raise DeadheatError("--class says which class --instance is in. Give both, or neither.")
    saved = len(logs) == 1 and holds_results(logs[0])
    if saved and given:
        raise DeadheatError(
            f"{logs[0]} holds finished results, to which {_option(next(iter(given)))} does not "
            "apply. To judge them anew, name its traces.parquet and tables/runs.csv."
        )
    _protect_inputs(logs, arguments.out, saved)
    effort = given.pop("effort", None)
    results = load(logs[0]) if saved else compare(logs, effort=effort, **given)
    if arguments.instance is not None:
        results = results.instance(arguments.instance, arguments.class_name)
    page = results.write_report(arguments.out)
    print(results.verdict, f"Report: {page}", sep="\n\n")


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _protect_inputs(logs: list[Path], out: Path, saved: bool) -> None:
    from deadheat.report.folder import own_files

    replaced = {(out / name).resolve() for name in own_files(out)}
    for log in logs:
        if log.resolve() in replaced or (saved and log.resolve() == out.resolve()):
            raise DeadheatError(f"{log}: the report would replace it. Choose another --out.")
