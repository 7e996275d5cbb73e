"""Which experiment files and which results folders belong together.

Results go under the folder that an experiment is run from, so one file may have several. And files
that share a `name` share one.
"""

import os
from pathlib import Path

from deadheat.core.seeds import digest
from deadheat.store.layout import Layout, read_cached, write_json


def results_folders(layout: Layout, folder: Path) -> list[Layout]:
    """`layout`, and every other in which an experiment of that name in `folder` has been run."""
    roots = [folder / layout.root, *(folder / each for each in _read(_register(layout, folder)))]
    others = dict.fromkeys(root.resolve() for root in roots if root.is_dir())
    return [layout, *(Layout(root) for root in others if root != layout.root.resolve())]


def experiment_files(layout: Layout) -> list[Path]:
    return [Path(each) for each in _read(layout.experiment_files)]


def record_home(layout: Layout, file: Path, folder: Path) -> None:
    """Note that `file`, whose paths are relative to `folder`, is being run into `layout`."""
    _add(layout.experiment_files, str(file))
    if layout.root.resolve() != (folder / layout.root).resolve():
        _add(_register(layout, folder), os.path.relpath(layout.root.resolve(), folder))


def _register(layout: Layout, folder: Path) -> Path:
    if os.access(folder, os.W_OK):
        return folder / ".deadheat" / "results" / f"{layout.root.name}.json"
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return state / "deadheat" / f"{digest(str(folder), layout.root.name)}.json"


def _read(path: Path) -> list[str]:
    return list(read_cached(path) or [])


def _add(path: Path, name: str) -> None:
    if name not in (names := _read(path)):
        write_json(path, [*names, name])
