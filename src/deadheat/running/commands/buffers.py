"""Finding the cost lines that a stopped program still holds in a buffer of its own."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from deadheat.running.commands.lines import LineReader

_MOST_BYTES = 2**26
"""Of each process's memory. Small regions come first, and buffers are usually in those."""
_MOST_LINES = 5000
_TEXT = re.compile(rb"(?<![ -~\t\r])[ -~\t\r]{6,}\n")

ADVICE = (
    "it was stopped at its budget with better costs still in a buffer of its own, which would be "
    "lost. Have it flush after each line: std::endl in C++, out.flush() in Java, flush=True in "
    "Python. If a wrapper pipes its output, start each program of the pipe with `stdbuf -oL`."
)


class BufferCheck:
    """Searches a solver's memory for lines that it never printed. That takes milliseconds, so it
    is done at the 1st, 2nd, 4th, 8th and so on of the runs that have to be stopped."""

    def __init__(self, pattern: re.Pattern[str] | None, sign: int) -> None:
        self._pattern, self._sign = pattern, sign
        self._stopped_runs = 0

    def is_due(self) -> bool:
        self._stopped_runs += 1
        return self._stopped_runs.bit_count() == 1

    def finds_better(self, pids: Iterable[int], best: float) -> bool:
        """One such line may be on its way out, so it takes two."""
        better = set()
        for pid in pids:
            with suppress(OSError):
                for line in LineReader(self._pattern).feed(b"".join(self._lines_in(pid))):
                    if line.cost is not None and self._sign * line.cost < best:
                        better.add(line.cost)
        return len(better) > 1

    def _lines_in(self, pid: int) -> Iterator[bytes]:
        for memory in _writable_memory(pid):
            if self._pattern is None:
                found = re.finditer(rb"cost[ \t:=][ -~\t\r]{1,200}\n", memory)
                lines = (m[0] for m in found if not 32 <= memory[m.start() - 1] < 127)
            else:
                lines = (m[0] for m in _TEXT.finditer(memory.replace(bytes(64), b"\0")))
            yield from (line for line, _ in zip(lines, range(_MOST_LINES), strict=False))


def _writable_memory(pid: int) -> Iterator[bytes]:
    regions = []
    for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
        span, rights = line.split()[:2]
        start, end = (int(address, 16) for address in span.split(b"-"))
        regions += [(end - start, start)] * (rights == b"rw-p")
    left = _MOST_BYTES
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for size, start in sorted(regions):
            if left > 0:
                yield os.pread(memory.fileno(), min(size, left), start)
            left -= size
