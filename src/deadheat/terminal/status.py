"""Where an experiment stands, in words. No cost on a test instance is among them: a verdict that
can be watched invites stopping at a win."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from deadheat.store.layout import Layout
from deadheat.store.tallies import Count, Failure
from deadheat.store.tunings import read_choice
from deadheat.terminal.outline import Head, Part
from deadheat.terminal.progress import duration, seconds_left, share_done

MOST_FAILURES = 10


def describe(file: Path, layout: Layout, parts: Sequence[Part], head: Head | None) -> Iterator[str]:
    counts = {part: part.read_count() for part in parts if part.runs}
    yield from _state(file, layout, parts, counts, head)
    for activity in dict.fromkeys(part.activity for part in counts):
        own = {part: count for part, count in counts.items() if part.activity == activity}
        yield f"{activity}: {share_done(own)}"
    sections = {
        "Best configurations so far": _configurations(layout, counts),
        "Failed runs": _failures(file, counts),
    }
    for title, lines in sections.items():
        if indented := [f"  {line}" for line in lines]:
            yield from ("", f"{title}:", *indented)
    if any(part.is_finished and not count.began for part, count in counts.items()):
        yield from ("", "Some jobs left no tally here, so only the report has all failed runs.")
    elif _has_begun(counts) and not any(count.failures for count in counts.values()):
        yield from ("", "No run has failed.")


def _state(
    file: Path, layout: Layout, parts: Sequence[Part], counts: dict[Part, Count], head: Head | None
) -> Iterator[str]:
    name, last = layout.root.name, parts[-1]
    running = sum(count.is_running and not part.is_finished for part, count in counts.items())
    at_work = f"{running} of its jobs {'is' if running == 1 else 'are'} making runs"
    if head:
        left = f", with {head.left} left" * bool(head.left)
        yield f"{name} is running from {head.host} (process {head.pid}){left}."
        yield f"Now: {head.activity[0].lower()}{head.activity[1:]}{f'; {at_work}' * bool(running)}."
    elif last.is_finished and all(part.is_finished for part in parts if part.stage == "test"):
        page = "report.html" if last.stage == "report" else "tuning.html"
        yield f"{name} is finished. Report: {layout.root / page}"
        return
    elif running:
        yield f"{name} has lost its Snakemake, but {at_work}. `deadheat run {file}` goes on."
    elif _has_begun(counts) or layout.last_error.exists():
        yield f"{name} is stopped. `deadheat run {file}` goes on."
    else:
        yield f"{name} has not begun, as {file} now stands, in {layout.root.absolute()}."
        if layout.journals():
            yield f"Its earlier runs are kept, and `deadheat run {file}` uses those that still fit."
    with suppress(OSError):
        yield f"Its last error: {layout.last_error.read_text()}\n"
    clocks = {part.effort for part in counts}
    if not (head and head.left) and "work" not in clocks and (seconds := seconds_left(counts)):
        bound = "at most " * any(part.may_end_early or part.is_bound for part in counts)
        yield f"Left to run: {bound}{duration(seconds)}, one run at a time."


def _has_begun(counts: dict[Part, Count]) -> bool:
    return any(part.is_finished or part.runs_done(count) for part, count in counts.items())


def _configurations(layout: Layout, counts: dict[Part, Count]) -> Iterator[str]:
    for part, count in counts.items():
        for label, key in part.tunings:
            try:
                best, state = read_choice(layout.tuning(key)).configuration, "final"
            except (OSError, ValueError, TypeError):
                if key not in count.best:
                    continue
                best, state = count.best[key], "not final"
            shown = {k: float(f"{v:.4g}") if isinstance(v, float) else v for k, v in best.items()}
            yield f"{label} ({state}): {json.dumps(shown, ensure_ascii=False)}"


def _failures(file: Path, counts: dict[Part, Count]) -> Iterator[str]:
    alike: dict[tuple[object, ...], list[Failure]] = {}
    for part, count in counts.items():
        renamed = dict(zip(count.names, part.names, strict=False))
        for each in count.failures:
            each = each._replace(algorithm=renamed.get(each.algorithm, each.algorithm))
            alike.setdefault((part.activity, *each.cause), []).append(each)
    totals = {cause: sum(each.runs for each in found) for cause, found in alike.items()}
    causes = sorted(totals, key=totals.__getitem__, reverse=True)
    for cause in causes[:MOST_FAILURES]:
        first, activity = alike[cause][0], str(cause[0]).lower()
        reason, last_line = first.reason, first.last_line
        if activity in ("testing", "studies"):
            reason, last_line = _without_costs(reason), _without_costs(last_line)
        yield f"{first.algorithm}, {totals[cause]:,} in {activity}: {first.status} ({reason})"
        if last_line and first.last_line not in first.reason:
            yield f"  its last line: {last_line}"
        yield f"  one on {first.instance}: deadheat replay {file} {first.run_id}"
    if rest := causes[MOST_FAILURES:]:
        yield f"and {sum(totals[cause] for cause in rest):,} with other causes"


def _without_costs(text: str) -> str:
    """Any number but an exit code may be one."""
    return re.sub(
        r"(exited with code \d+|exit_codes: \[[\d, ]+)|\d", lambda found: found[1] or "#", text
    )
