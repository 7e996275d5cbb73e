"""Forked processes that make the report's files, or its figures, beside the main one."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from multiprocessing import get_context, parent_process

from deadheat.report.record import Record
from deadheat.stats.comparison import Comparison

Reporter = Callable[[Comparison, Record | None], Callable[[], dict[str, bytes]]]
"""It orders a report, and gives a function that waits for each file's content, by its path."""


def may_fork(cores: int) -> bool:
    return cores > 1 and sys.platform == "linux"  # macOS's libraries do not survive a fork


@contextmanager
def fork_pool(size: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(size, get_context("fork"), _end_with_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def reporter(cores: int = 1) -> Reporter:
    return lambda comparison, record: partial(_report_files, comparison, record, cores)


@contextmanager
def early_reporter(cores: int) -> Iterator[Reporter]:
    """One that imports matplotlib on another core, while the caller makes its comparison."""
    if not may_fork(cores):
        yield reporter()
        return
    with fork_pool(1) as pool:
        pool.submit(_import_for_drawing)
        yield (
            lambda comparison, record: pool.submit(_report_files, comparison, record, cores).result
        )


def _report_files(comparison: Comparison, record: Record | None, cores: int) -> dict[str, bytes]:
    from deadheat.report.write import report_files  # only now is matplotlib needed

    return report_files(comparison, record, cores)


def _import_for_drawing() -> None:
    import_module("deadheat.report.write")
    import_module("matplotlib.backends.backend_pdf")


def _end_with_parent() -> None:
    """A pool's processes would wait for ever for a parent that was killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
