"""The .info files of COCO and of IOHprofiler before 0.3.3, and their .dat files.

Such a file has, for each batch, a line of settings, a comment, and a line that names the .dat
file and lists its runs as `instance:evaluations|value`.
"""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.formats.files import Files
from deadheat.formats.logs.profiles import Batch, read_runs, several_objectives

_SETTING = re.compile(r"""(\w+)\s*=\s*(?:'(.*?)'(?=,|\s*$)|"(.*?)"(?=,|\s*$)|([^,]*))""")
_RUN = re.compile(r"(\d+):(\d+)\|.*")
_COCO_HEADER = r"%\s*f(?:unction)? evaluation"


def read_info(files: Files, path: Path) -> list[Batch]:
    settings: dict[str, str] = {}
    listed: dict[Path, list[tuple[int, int]]] = defaultdict(list)
    settings_of = {}
    for number, line in enumerate(files.text(path).splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("%"):
            continue
        if re.match(r"\s*\w+\s*=", line):
            settings = {key.lower(): "".join(rest).strip() for key, *rest in _SETTING.findall(line)}
            _check_kind(path, settings)
            continue
        name, *entries = (cell.strip() for cell in line.split(","))
        runs = [_RUN.fullmatch(entry) for entry in entries if entry]
        if not (all(runs) and _is_whole(settings)):
            raise DeadheatError(
                f"{path}, line {number}: this is not a list of finished runs under funcId, DIM "
                "and algId, as COCO and IOHprofiler write it. Was its logger closed?"
            )
        data = path.parent / name.replace("\\", "/")
        listed[data] += [(int(run[1]), int(run[2])) for run in runs if run and int(run[2])]
        settings_of[data] = settings
    return [_batch(files, data, settings_of[data], runs) for data, runs in listed.items() if runs]


def _is_whole(settings: dict[str, str]) -> bool:
    precision = re.fullmatch(r"\d+(\.\d*)?([eE][+-]?\d+)?", settings.get("precision", "0"))
    return bool(
        {"funcid", "algid"} <= {*settings} and settings.get("dim", "").isdecimal() and precision
    )


def _check_kind(path: Path, settings: dict[str, str]) -> None:
    if "indicator" in settings or "biobj" in settings.get("suite", ""):
        raise several_objectives(path, "its suite")
    if "constrained" in settings.get("suite", "") or _is_true(settings.get("constrained", "")):
        raise DeadheatError(
            f"{path}: the problem has constraints, and these logs do not show which points are "
            "feasible. Give a table of the feasible costs."
        )


def _is_true(word: str) -> bool:
    return word.casefold() in ("t", "true")


def _batch(
    files: Files, path: Path, settings: dict[str, str], runs: list[tuple[int, int]]
) -> Batch:
    text = files.text(path)
    is_coco = bool(re.match(rf"\s*{_COCO_HEADER}", text))
    header = _COCO_HEADER if is_coco else r'"?(?:function )?evaluation'
    parts = [read_runs(path, text, header, len(runs))]
    if is_coco and files.has(timed := path.with_suffix(".tdat")):  # .dat has only targets reached
        parts.append(read_runs(timed, files.text(timed), header, len(runs)))
    traces = []
    for (_, evaluations), *blocks in zip(runs, *parts, strict=True):
        steps = np.vstack([rows[:, [0, 2 if "best" in "".join(n) else 1]] for n, rows in blocks])
        traces.append(np.vstack([steps[np.argsort(steps[:, 0])], [evaluations, np.nan]]))
    maximize = False if is_coco else _direction(settings, traces)
    for trace in traces if is_coco else ():  # runs stop at the target, and how far past it is luck
        trace[:, 1] = np.maximum(trace[:, 1], float(settings.get("precision") or 0))
    return Batch(
        path=path,
        meaning="The cost is COCO's distance from the optimum, down to its final target."
        if is_coco
        else "The cost is IOHprofiler's best-so-far f(x).",
        algorithm=settings["algid"],
        details=settings.get("alginfo", ""),
        function=f"f{settings['funcid']} {settings.get('funcname', '')}".strip(),
        dimension=int(settings["dim"]),
        maximize=maximize,
        variants=frozenset(variant for variant, _ in runs),
        traces=traces,
        optimum=0.0 if is_coco else np.nan,
    )


def _direction(settings: dict[str, str], traces: list[np.ndarray]) -> bool | None:
    """Whether to maximise: as stated, or else by the way that the best values move."""
    if "maximization" in settings:
        return _is_true(settings["maximization"])
    moves = np.concatenate([np.diff(trace[:-1, 1]) for trace in traces])
    rises, falls = (moves > 0).any(), (moves < 0).any()
    return bool(rises) if rises != falls else None
