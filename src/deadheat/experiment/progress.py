"""A line on the terminal, now and then, from inside a long job."""

import sys
import time


class Progress:
    def __init__(self, label: str, planned: int) -> None:
        self._label, self._planned = label, planned
        self._started = time.monotonic()
        self._next_line = self._started + 5
        self._done = self._made = 0

    def advance(self, cached: bool = False) -> None:
        self._done += 1
        self._made += not cached
        if not cached and (now := time.monotonic()) >= self._next_line:
            elapsed = now - self._started
            self._next_line = now + min(max(5, elapsed / 10), 300)
            left = elapsed / self._made * (self._planned - self._done)
            say(f"{self._label}: {self._done:,} of {self._planned:,} runs, {duration(left)} left")


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
