"""`deadheat compare`: the report from logs that already exist."""

import argparse
import csv
import io
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ErrorKind
from deadheat.core.runs import Effort, Objective

if TYPE_CHECKING:
    from deadheat.results.results import Results


class _Pairs(argparse.Action):
    """A repeatable option NAME=VALUE, gathered as each name's values."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, text: Any, option: str | None = None
    ) -> None:
        name, equals, value = text.partition("=")
        if not equals:
            parser.error(f"{option} is {text!r}. Write it as {self.metavar}.")
        pairs = getattr(namespace, self.dest) or {}
        setattr(namespace, self.dest, pairs | {name: [*pairs.get(name, []), value]})


_NAMES: dict[str, Any] = {
    "type": lambda text: next(csv.reader([text], skipinitialspace=True)),
    "action": "extend",
    "metavar": "A,B",
}
_SETTINGS: dict[str, dict[str, Any]] = {
    "objective": {
        "choices": get_args(Objective),
        "help": "compare final costs (the default), the times to solve, or the error's integral",
    },
    "penalty": {
        "type": float,
        "metavar": "K",
        "help": "an unsolved run counts as K times the cutoff (default: 10)",
    },
    "budget": {
        "type": float,
        "metavar": "B",
        "help": "the effort to compare at, or the cutoff; needed unless the logs show it",
    },
    "effort": {"choices": get_args(Effort), "help": "the clock (default: cpu_seconds, if logged)"},
    "maximize": {"action": "store_true", "help": "higher values are better"},
    "references": {"type": Path, "metavar": "FILE", "help": "a table of best-known values"},
    "published": {"type": Path, "metavar": "FILE", "help": "a table of other papers' results"},
    "published_columns": _NAMES | {"help": "the columns of that table to show, such as '* best'"},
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
    "control": {"metavar": "NAME", "help": "test only this algorithm against each other one"},
    "targets": {
        "type": lambda text: [each.strip() for each in text.split(",")],
        "action": "extend",
        "metavar": "E,E",
        "help": "errors whose running times are measured, such as 0.1,0.01",
    },
    "column": {
        "action": _Pairs,
        "metavar": "ROLE=HEADING",
        "help": "the column that is the algorithm, instance, run, cost, class, cpu_seconds, work, "
        "elapsed_seconds, status, repeat, best_known or proven_optimal, or one to ignore; "
        "cost='z*' takes several as runs. Times to solve may also have solved, answer and budget",
    },
    "algorithms": _NAMES
    | {
        "help": "the algorithms, or columns, to compare; GA=GA_mean gives a column a name, and "
        "'* avg' takes every column that ends so",
    },
    "where": {"action": _Pairs, "metavar": "HEADING=VALUE", "help": "keep only these rows"},
    "without": {"action": _Pairs, "metavar": "HEADING=VALUE", "help": "leave out these rows"},
    "status": {
        "action": _Pairs,
        "metavar": "WORD=STATUS",
        "help": "what a solver's own word means, such as GAP_LIMIT=ok or INFEASIBLE=invalid",
    },
    "sheet": {"action": "append", "metavar": "NAME", "help": "a workbook's sheet"},
    "transpose": {"action": "store_true", "help": "rows are algorithms, and columns instances"},
    "shared_instances": {
        "action": "store_true",
        "help": "compare only the instances on which every algorithm has its results",
    },
    "means": {
        "action": argparse.BooleanOptionalAction,
        "help": "each result is a mean of runs (default: if it is headed avg or mean)",
    },
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="+",
        type=Path,
        metavar="LOG",
        help="a table (CSV, xlsx, ods, Parquet, ARFF), a folder or an archive of tables or of "
        "IOHprofiler's or COCO's logs, or a folder of deadheat's results",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the report's folder"
    )
    for name, details in _SETTINGS.items():
        aliases = ["--cutoff"] * (name == "budget")
        parser.add_argument(_option(name), *aliases, default=None, **details)
    parser.add_argument(
        "--minimize",
        action="store_false",
        dest="maximize",
        default=None,
        help="lower values are better, even under a heading such as profit",
    )
    parser.add_argument("--instance", metavar="NAME", help="report on this instance alone")
    parser.add_argument(
        "--class", dest="class_name", metavar="NAME", help="the class of --instance, if ambiguous"
    )


def run(arguments: argparse.Namespace) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin on cores that the report needs
    from deadheat.report.forks import early_reporter
    from deadheat.running.cores import usable_cores

    with early_reporter(usable_cores()) as report:
        from deadheat.results.saved import publish

        results, out = _results(arguments), arguments.out
        publish(out, results.evidence, results.comparison, results.record, report)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names that the terminal cannot show
    print(results, f"Report: {out / 'report.html'}", sep="\n\n")


def _results(arguments: argparse.Namespace) -> "Results":
    from deadheat.commands.compare import compare
    from deadheat.formats.question import Question, amended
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
    try:
        results = load(logs[0]) if saved else compare(logs, **given)
    except Question as question:
        message = question.worded(lambda changes: _command(arguments, amended(given, changes)))
        raise DeadheatError(message) from None
    if arguments.instance is None:
        return results
    return results.instance(arguments.instance, arguments.class_name)


def _command(arguments: argparse.Namespace, settings: Mapping[str, Any]) -> str:
    """The command that was typed, with these settings, ready to paste into a shell."""
    words = [f"./{log}" if str(log).startswith("-") else str(log) for log in arguments.logs]
    others = {"out": arguments.out, "instance": arguments.instance, "class": arguments.class_name}
    for name, value in (others | dict(settings)).items():
        if value is True:
            words.append(_option(name))
        elif value is False:
            words.append("--minimize" if name == "maximize" else _option(f"no_{name}"))
        elif value is not None:
            for text in _values(name, value):
                words += [f"{_option(name)}={text}"] if text[:1] == "-" else [_option(name), text]
    return shlex.join(["deadheat", "compare", *words])


def _values(name: str, value: Any) -> Iterator[str]:
    if name in ("algorithms", "published_columns"):
        csv.writer(line := io.StringIO(), lineterminator="").writerow(value)
        yield line.getvalue()
    elif isinstance(value, Mapping):
        yield from (f"{key}={text}" for key in value for text in _values("", value[key]))
    elif isinstance(value, list):
        yield from value
    else:
        yield str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _protect_inputs(logs: list[Path], out: Path, saved: bool) -> None:
    from deadheat.report.folder import own_files

    replaced = {(out / name).resolve() for name in own_files(out)}
    for log in logs:
        if log.resolve() in replaced or (saved and log.resolve() == out.resolve()):
            raise DeadheatError(f"{log}: the report would replace it. Choose another --out.")
