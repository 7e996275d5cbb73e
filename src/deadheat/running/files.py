"""The files that a command writes: a folder for each start, and none that its runs would share."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from deadheat.core.errors import DeadheatError


@contextmanager
def scratch_folder(words: Sequence[str]) -> Iterator[str]:
    """Made only for a command that asks for one."""
    if not any("{scratch}" in word for word in words):
        yield ""
        return
    with tempfile.TemporaryDirectory(prefix="deadheat-", ignore_cleanup_errors=True) as folder:
        yield folder


@contextmanager
def left_alone(inputs: Iterable[Path]) -> Iterator[None]:
    """Runs are cached under the content of a command's inputs, so one that it wrote would void
    them each time that the experiment is started."""
    before = {path: _written_at(path) for path in inputs}
    yield
    for path, written_at in before.items():
        if _written_at(path) != written_at:
            raise DeadheatError(
                f"{path} was written while the command ran, but a file that a command names is "
                f'taken for its input. If it is an output, name it "{{scratch}}/{path.name}", '
                f'or "{path.stem}-{{seed}}{path.suffix}" to keep it. If you edited it, start again.'
            )


def _written_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns if path.is_file() else None
    except OSError:  # a word need not be a name that a file could have
        return None
