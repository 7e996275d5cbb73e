"""Finding the cost lines that a stopped program still holds in a buffer of its own."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise, product
from mmap import PAGESIZE
from pathlib import Path

from deadheat.running.commands.lines import LineReader

_MOST_BYTES = 2**26
"""Of each process's memory. Small regions come first, and buffers are usually in those."""
_MOST_LINES = 5000
_MOST_OF_A_FILTER = 2**21
"""sed and awk take less. An interpreter holds so much text that any numbers may turn up."""
_TEXT = re.compile(rb"(?<![ -~\t\r])[ -~\t\r]{6,}\n")
_WIDE_TEXT = re.compile(rb"\n\0((?:[ -~\t\r\n]\0){12,})")
"""Java holds text with two bytes to a letter."""
_NUMBER = rb"(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)"
_LABELLED = re.compile(rb"(?<![A-Za-z])([A-Za-z]+[ \t:=]*)" + _NUMBER)

FLUSH = "flush after each line: std::endl in C++, out.flush() in Java, flush=True in Python"
ADVICE = (
    "it was stopped at its budget with better costs still in a buffer of its own, which would be "
    f"lost. Have it {FLUSH}. If a wrapper pipes its output, start each program of the pipe with "
    "`stdbuf -oL`, and mawk with `-W interactive`."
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

    def finds_better(self, pids: Iterable[int], printed: list[float], instance: str) -> bool:
        """`printed` ends with the best cost. One better may be on its way out, so it takes two."""
        best = printed[-1] if printed else math.inf
        found: dict[bytes, float] = {}
        piped: list[bytes] = []
        labels: set[bytes] = set()
        for pid in pids:
            with suppress(OSError):
                memory = b"\0".join(_used_memory(pid))
                found |= self._costs_in(memory)
                is_filter = reads_pipe(pid)
                piped += [memory] * (is_filter or _is_pipe(pid, 1))
                if is_filter and len(memory) < _MOST_OF_A_FILTER:
                    labels |= self._labels_of(printed[-2:], memory)
        for label, memory in product(labels, piped):
            for line in re.finditer(re.escape(label) + _NUMBER + rb"(?=[\s\0])", memory):
                if not memory[line.start() - 1 : line.start()].isalpha():
                    found[line[0]] = self._sign * float(line[1])
        better = {line: cost for line, cost in found.items() if cost < best}
        if len(better) > 1 and os.path.isfile(instance):
            with Path(instance).open("rb") as file:
                content = file.read(_MOST_BYTES)
            better = {line: cost for line, cost in better.items() if line not in content}
        return len(set(better.values())) > 1

    def _costs_in(self, memory: bytes) -> dict[bytes, float]:
        costs = {}
        for text in (memory, *(b"\0" + each[::2] for each in _WIDE_TEXT.findall(memory))):
            for line in _lines_in(text) if self._pattern else _cost_lines_in(text):
                for read in LineReader(self._pattern).feed(line):
                    if read.cost is not None:
                        costs[line] = self._sign * read.cost
        return costs

    def _labels_of(self, last: list[float], memory: bytes) -> set[bytes]:
        """The words that stood before the last two costs in a filter's input."""
        by_label = defaultdict(list)
        for label, number in _LABELLED.findall(memory):
            by_label[label].append(self._sign * float(number))
        return {label for label, costs in by_label.items() if last in map(list, pairwise(costs))}


def reads_pipe(pid: int) -> bool:
    return _is_pipe(pid, 0)


def _is_pipe(pid: int, descriptor: int) -> bool:
    with suppress(OSError):
        return Path(f"/proc/{pid}/fd/{descriptor}").is_fifo()
    return False


def _lines_in(memory: bytes) -> list[bytes]:
    return [
        each[0] for each in islice(_TEXT.finditer(memory.replace(bytes(64), b"\0")), _MOST_LINES)
    ]


def _cost_lines_in(memory: bytes) -> list[bytes]:
    found = re.finditer(rb"cost[ \t:=][ -~\t\r]{1,200}\n", memory)
    return list(islice((m[0] for m in found if not 32 <= memory[m.start() - 1] < 127), _MOST_LINES))


def _used_memory(pid: int) -> Iterator[bytes]:
    """The writable pages that it has touched, which are few of a JVM's."""
    regions = []
    for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
        span, rights = line.split()[:2]
        start, end = (int(address, 16) for address in span.split(b"-"))
        regions += [(end - start, start)] * (rights == b"rw-p")
    left = _MOST_BYTES
    with (
        Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory,
        Path(f"/proc/{pid}/pagemap").open("rb", buffering=0) as pages,
    ):
        for size, start in sorted(regions):
            flags = os.pread(
                pages.fileno(), min(size // PAGESIZE * 8, _MOST_BYTES), start // PAGESIZE * 8
            )[7::8]
            for present in re.finditer(rb"[\x80-\xff]+", flags):
                if (count := min(len(present[0]) * PAGESIZE, left)) > 0:
                    yield os.pread(memory.fileno(), count, start + present.start() * PAGESIZE)
                left -= count
