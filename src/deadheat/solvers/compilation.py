"""Compiling a search once per machine, and keeping it in the user's cache."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba

from deadheat.core.errors import DeadheatError
from deadheat.core.files import locked
from deadheat.core.seeds import digest
from deadheat.solvers.catalog import SOLVERS, source_files
from deadheat.solvers.catalog.entry import KERNELS
from deadheat.solvers.engine.driver import drive


@cache
def entry_point(problem: str, solver: str, signature: tuple[Any, ...]) -> Callable[..., Any]:
    """`drive` for exactly these types. A call through it skips numba's slow look at the types."""
    folder = cache_folder(problem, solver)
    try:
        with locked(folder / "lock"):  # two processes that compile at once can corrupt the cache
            compiled: Callable[..., Any] = _cached_in(folder).compile(signature)
            return compiled
    except OSError as error:
        raise DeadheatError(
            f"{folder}: compiled solvers cannot be kept here ({error.strerror}). "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from None


def cache_folder(problem: str, solver: str) -> Path:
    """Named by all that the machine code depends on: numba notices edits to one file only."""
    sources = [_source(path) for path in source_files(problem, solver)]
    processor = llvmlite.binding.get_host_cpu_name(), llvmlite.binding.get_host_cpu_features()
    name = digest(sources, numba.__version__, processor)
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home / "deadheat" / f"{KERNELS[problem][0]}-{SOLVERS[solver].modules[0]}-{name}"


@cache  # a file edited since it was imported must not lend its name to the old code
def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache  # the machine code lives as long as its dispatcher
def _cached_in(folder: Path) -> Any:
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=True, nogil=True)(drive)
    finally:
        numba.config.CACHE_DIR = usual
