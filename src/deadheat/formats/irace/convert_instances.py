"""A scenario's instances as a class, whose training and test sets are disjoint."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from deadheat.core.files import sha256_of
from deadheat.formats.irace.draft import Draft
from deadheat.formats.irace.instances import read_instance_list
from deadheat.formats.irace.lines import read_lines

_NEW_LIST = "train-without-test.txt"
_NO_TRAINING = "The scenario has no training instances"

_Instance = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class _Source:
    """Where a set's instances are: in a list, in a folder, or in a list relative to a folder."""

    role: str
    listing: Path | None
    folder: Path | None

    @property
    def is_missing(self) -> bool:
        return (path := self.listing or self.folder) is not None and not path.exists()

    def write(self, draft: Draft, listing: str | None = None) -> str:
        if not listing:
            listing = draft.refer(self.listing) if self.listing else self._picked(draft)
        if self.folder is None:
            return f"{{list: {listing}}}"
        folder = draft.refer(self.folder)
        return f"{{list: {listing}, folder: {folder}}}" if listing else folder

    def instances(self, draft: Draft, directory: Path) -> dict[_Instance, _Instance]:
        """Each instance as a list would name it, under its content where it is a file."""
        base, entries = self.folder or directory, list[_Instance]()
        if self.listing is None:
            entries = self._files(draft)
        elif self.listing.is_file() and any(read_lines(self.listing)):
            entries = read_instance_list(self.listing, None)
        return {(_content(base / name) or name, extra): (name, extra) for name, extra in entries}

    def _files(self, draft: Draft) -> list[_Instance]:
        if self.folder is None:
            return []
        paths = (p for p in sorted(self.folder.rglob("*")) if p.is_file())
        own = draft.scenario.own_files
        files = [path.relative_to(self.folder) for path in paths if path.resolve() not in own]
        return [(str(file), ()) for file in files if not any(p[0] == "." for p in file.parts)]

    def _picked(self, draft: Draft) -> str | None:
        """A list of the instances in a folder that holds other files too, or soon will."""
        assert self.folder
        others = [draft.folder.resolve(), *filter(Path.is_file, draft.scenario.own_files)]
        if not any(path.is_relative_to(self.folder.resolve()) for path in others):
            return None
        name, files = f"{self.role}-instances.txt", self._files(draft)
        draft.files[name] = _as_list(files)
        draft.notes.append(
            f"{draft.relative(self.folder)} holds the scenario's or the experiment's own files, so "
            f"{name} lists the other {len(files)}. Remove from it any that is no instance."
        )
        return name


def class_lines(draft: Draft, directory: Path) -> list[str]:
    train, test = _source(draft, "train", directory), _source(draft, "test", directory)
    training, testing = train.instances(draft, directory), test.instances(draft, directory)
    if not (testing or test.is_missing):
        return _split(draft, train, directory, "The scenario has no test instances")
    kept = [instance for identity, instance in training.items() if identity not in testing]
    if not (kept or train.is_missing):
        reason = "Every training instance is also a test instance" if training else _NO_TRAINING
        return _split(draft, test, directory, reason)
    if len(kept) == len(training):
        return [f"train: {train.write(draft)}", f"test: {test.write(draft)}"]
    draft.files[_NEW_LIST] = _as_list(kept)
    draft.notes.append(
        f"The test set shares {len(training) - len(kept)} of the training instances, which "
        f"would flatter the tuning. {_NEW_LIST} lists the other {len(kept)}, and is used instead."
    )
    return [f"train: {train.write(draft, _NEW_LIST)}", f"test: {test.write(draft)}"]


def _source(draft: Draft, role: str, directory: Path) -> _Source:
    """Where a list's folder is implied it is named, so that the files' content is followed."""
    scenario = draft.scenario
    implied = [directory]
    if role == "train" and "trainInstancesDir" not in scenario.left:
        implied.append(scenario.folder / "Instances")  # irace's default before version 4
    listing, folder = scenario.path(f"{role}InstancesFile"), scenario.path(f"{role}InstancesDir")
    if listing and listing.is_file() and any(read_lines(listing)) and not folder:
        names = [name for name, _ in read_instance_list(listing, None)]
        holders = (base for base in implied if all(Path(f"{base}/{n}").is_file() for n in names))
        folder = next(holders, None)
    if role == "train" and not (listing or folder) and (scenario.folder / "Instances").is_dir():
        folder = scenario.folder / "Instances"
    return _Source(role, listing, folder)


def _split(draft: Draft, source: _Source, directory: Path, reason: str) -> list[str]:
    count = len(source.instances(draft, directory))
    if count == 0 and not source.is_missing:
        draft.notes.append(
            "No instances were found, so it is tuned and not tested, and the runner gets the word "
            "`none` for an instance. If it has instances, name them under `train` and `test`."
        )
        return ["train: {instances: [none]}"]
    files = source.write(draft)
    if count == 1:
        draft.notes.append(
            "There is only one distinct instance, so it is tuned and not tested. For a test, add "
            "others under `test`."
        )
        return [f"train: {files}"]
    train, test = (count - count // 2, count // 2) if count else (1, 1)
    outcome = (
        f"so the {count} are split at random: {train} to tune on and {test} to test on."
        if count
        else "and its instances were not found. Set train and test to how many each should get."
    )
    draft.notes.append(f"{reason}, {outcome}")
    return [f"files: {files}  # split at random by the seed", f"train: {train}", f"test: {test}"]


def _as_list(instances: list[_Instance]) -> str:
    return "".join(f"{shlex.join([name, *extra])}\n" for name, extra in instances)


def _content(path: Path) -> str | None:
    """None for an instance that is only a word which the runner understands."""
    return sha256_of(path) if os.path.isfile(path) else None
