"""How far an experiment has come. Jobs keep a tally, wherever they run, and the process that
started them adds up the tallies."""

import threading
import time
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress

from deadheat.core.text import say
from deadheat.store.layout import Layout
from deadheat.store.tallies import BEAT_SECONDS, Count
from deadheat.terminal.outline import Part, read_outline, write_head

_LEAST_SECONDS = 3
_STEADY = 1.3
"""Under an allowance of effort, no first estimate is given while the pace grows by more."""


class Pace:
    """How fast runs are made: over the later half of the time since the first, so that neither
    starting up nor a tuner's first, capped runs count for long."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._made: list[float] = []
        self._has_estimated = False

    def note(self, now: float, made: float) -> None:
        if made > (self._made[-1] if self._made else 0):
            self._times.append(now)
            self._made.append(made)

    def seconds_for(self, amount: float, must_be_steady: bool) -> float | None:
        """None while it is too early to say."""
        times, made = self._times, self._made
        if not times or times[-1] - times[0] < _LEAST_SECONDS:
            return None
        half = self._midway(0)
        quarter = self._midway(half)
        if (
            must_be_steady
            and not self._has_estimated
            and (
                quarter == half
                or self._rate(quarter, -1) > _STEADY * self._rate(half, quarter)
                or made[-1] < 0.02 * amount
            )
        ):
            return None
        self._has_estimated = True
        return amount / self._rate(half, -1)

    def _midway(self, start: int) -> int:
        return bisect_right(self._times, (self._times[start] + self._times[-1]) / 2) - 1

    def _rate(self, start: int, end: int) -> float:
        return (self._made[end] - self._made[start]) / (self._times[end] - self._times[start])


class Monitor:
    """A thread that prints a line at each new stage, and then now and again. It also leaves word
    for `deadheat status`. `parts` are the jobs that are due, but a line counts as `status` does,
    with those of its stage that were finished earlier."""

    def __init__(self, parts: Sequence[Part], layout: Layout) -> None:
        self._parts, self._layout, self._pace = parts, layout, Pace()
        self._counts = {part: part.read_count() for part in parts if part.runs}
        self._all = [part for part in read_outline(layout) if part.runs]
        self._finished: set[Part] = set()
        self._paced: set[Part] = set()
        self._made = dict.fromkeys(self._counts, 0.0)
        self._stopped = threading.Event()
        write_head(layout, parts[0].activity, "")
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._layout.head.unlink(missing_ok=True)

    def _watch(self) -> None:
        started, said, next_line, next_look = time.monotonic(), "", 0.0, 0.0
        waiting, left = list(self._parts), ""
        while not self._stopped.wait(0.25):
            if waiting[0].is_finished:
                waiting = [part for part in waiting if not part.is_finished] or waiting[-1:]
            activity, now = waiting[0].activity, time.monotonic()
            is_due = not said.startswith(activity) or now >= next_line
            if is_due or now >= next_look:
                left = self._look(now) if waiting[0].runs else ""
                next_look = now + min(max(1, (now - started) / 50), BEAT_SECONDS)
                with suppress(OSError):
                    write_head(self._layout, activity, left)
            if is_due and not waiting[0].is_finished:
                if (line := self._line(activity, left, waiting)) != said:
                    say(line)
                said, next_line = line, now + min(max(5, (now - started) / 20), 300)

    def _line(self, activity: str, left: str, waiting: Sequence[Part]) -> str:
        counts = {part: part.read_count() for part in self._all if part.activity == activity}
        line = f"{activity}: {share_done(counts)}" if counts else activity
        timed = self._paced.intersection(waiting)
        covers_more = "tuning" not in left and any(part.activity != activity for part in timed)
        return line + f", {left} left{' in all' * covers_more}" * bool(left)

    def _look(self, now: float) -> str:
        """Reads the tallies, and gives the time left."""
        for part in self._counts.keys() - self._finished:
            self._finished |= {part} if part.is_finished else set()
            old, new = self._counts[part], part.read_count()
            self._made[part] += new.made - (old.made if new.began == old.began else 0)
            self._counts[part] = new
        if (counts := self._comparable()).keys() != self._paced:
            self._paced, self._pace = set(counts), Pace()
        self._pace.note(now, sum(part.seconds * self._made[part] for part in counts))
        is_by_effort = not all(part.counts_runs for part in counts)
        if (seconds := self._pace.seconds_for(seconds_left(counts), is_by_effort)) is None:
            return ""
        is_tuning_alone = is_by_effort and len(counts) < len(self._counts)
        return f"about {duration(seconds)}{' of tuning' * is_tuning_alone}"

    def _comparable(self) -> dict[Part, Count]:
        """Where runs end early, the pace at which a tuning spends its effort says nothing of the
        pace of test runs. Each then has an estimate of its own."""
        counts_runs = all(part.counts_runs for part in self._counts.keys() - self._finished)
        return {
            part: count
            for part, count in self._counts.items()
            if not part.may_end_early or part.counts_runs == counts_runs
        }


def seconds_left(counts: dict[Part, Count]) -> float:
    """Of one core, if every run spends its budget."""
    return sum(part.seconds * part.runs_left(each) for part, each in counts.items())


def share_done(counts: dict[Part, Count]) -> str:
    """Of the jobs of one activity, out of the runs that the opening line gives for it."""
    if not all(part.counts_runs for part in counts):
        share = 1 - seconds_left(counts) / sum(part.seconds * part.runs for part in counts)
        return f"{int(100 * share + 1e-6)}% done"
    done = sum(part.runs_done(count) for part, count in counts.items())
    runs, is_over = sum(part.runs for part in counts), all(part.is_finished for part in counts)
    planned = f"{'up to ' * any(part.is_bound for part in counts)}{runs:,.0f} runs"
    if any(p.is_bound and p.is_finished and not count.began for p, count in counts.items()):
        return f"finished, with {planned}" if is_over else f"at least {done:,.0f} of {planned} done"
    return f"{done:,.0f} of {planned} done" + "; no more were needed" * (is_over and done < runs)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
