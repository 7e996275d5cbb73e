"""What SLURM says of its partitions and of the user's jobs."""

import math
import os
import re
import subprocess
from functools import cache
from typing import NamedTuple

from deadheat.planning.placement import Node, Partition

_ENDED = {
    "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY",
    "PREEMPTED", "REVOKED", "TIMEOUT",
}  # fmt: skip
_OUT_OF_SERVICE = ("down", "drain", "drng", "fail", "futr", "inval")
_CHOOSES_NODES = re.compile(r"(^|[\s'\"])(-[wxF]|--(nodelist|nodefile|exclude|reservation)\b)")


class Queued(NamedTuple):
    """A job that SLURM still knows. It forgets one `MinJobAge` seconds after its end."""

    state: str
    comment: str
    folder: str

    @property
    def has_ended(self) -> bool:
        return self.state in _ENDED


def queue() -> dict[str, Queued] | None:
    """The user's jobs by their ids, or None if SLURM does not answer."""
    words = "--all", "--array", "--states=all", f"--user={os.getuid()}", "--format=%i|%T|%k|%Z"
    if (listed := _ask("squeue", "--noheader", *words)) is None:
        return None
    rows = (line.split("|", 3) for line in listed.splitlines())
    return {row[0]: Queued(*row[1:]) for row in rows if len(row) == 4}


def partition(names: str, constraint: str = "", extra: str = "") -> Partition:
    """From a rule's `slurm_partition`, `constraint` and `slurm_extra`. Of several partitions, a job
    must suit each. With no name, it is the default one."""
    rows = [
        row
        for row in _nodes()
        if (row[1].rstrip("*") in names.split(",") if names else row[1].endswith("*"))
    ]
    is_plain = re.fullmatch(r"[\w.\-&,|]*", constraint)
    wanted = [set(re.split("[&,]", each)) - {""} for each in constraint.split("|")]
    nodes = {
        # A cluster that does not track memory says that a node has 1 MB.
        name: Node(name, int(cores), int(memory) if int(memory) > 1 else math.inf, features)
        for name, _, cores, memory, _, state, features in rows
        if not state.startswith(_OUT_OF_SERVICE)
        and (not is_plain or any(each <= set(features.split(",")) for each in wanted))
    }
    return Partition(
        name=",".join(dict.fromkeys(row[1].rstrip("*") for row in rows)),
        nodes=tuple(nodes.values()),
        minutes=min((_minutes(row[4]) for row in rows), default=math.inf),
        is_narrowed=not is_plain or bool(_CHOOSES_NODES.search(extra)),
    )


def excluding(extra: str, allowed: set[str], partition_names: str) -> str:
    """`slurm_extra`, with an option that keeps a job from the partition's other nodes."""
    names = partition_names.split(",")
    others = sorted({row[0] for row in _nodes() if row[1].rstrip("*") in names} - allowed)
    if not others:
        return extra
    short = (_ask("scontrol", "show", "hostlist", ",".join(others)) or ",".join(others)).strip()
    theirs = re.findall(r"(?:^|\s)(?:-x\s*|--exclude[=\s]+)(\S+)", extra)  # the last option wins
    return f"{extra} --exclude={','.join([*theirs, repr(short)])}".strip()


@cache
def _nodes() -> list[list[str]]:
    listed = _ask("sinfo", "--all", "--Node", "--noheader", "--format=%N|%P|%c|%m|%l|%t|%f") or ""
    return [row for line in listed.splitlines() if len(row := line.split("|", 6)) == 7]


def _minutes(limit: str) -> float:
    """From `[[days-]hours:]minutes:seconds`, or `infinite`."""
    if not re.fullmatch(r"[\d:-]+", limit):
        return math.inf
    parts = map(int, reversed(re.split("[-:]", limit)))
    seconds = sum(n * unit for n, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
    return max(1, seconds // 60)


def _ask(*words: str) -> str | None:
    """Variables such as SQUEUE_PARTITION would hide some of the answer."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("SQUEUE_", "SINFO_"))}
    try:
        return subprocess.run(
            words,
            capture_output=True,
            text=True,
            errors="replace",
            env=kept,
            timeout=60,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
