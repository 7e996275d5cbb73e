"""A scenario's instances as a class, whose training and test sets are disjoint."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.files import sha256_of
from deadheat.formats.irace.draft import Draft
from deadheat.formats.irace.instances import read_instance_list

_NEW_LIST = "train-without-test.txt"

_Instance = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class _Source:
    listing: Path | None
    folder: Path | None

    def write(self, draft: Draft, listing: str | None = None) -> str:
        if self.listing and not listing:
            listing = draft.refer(self.listing)
        if self.folder is None:
            return f"{{list: {listing}}}"
        folder = draft.refer(self.folder)
        if listing:
            return f"{{list: {listing}, folder: {folder}}}"
        if draft.folder.resolve().is_relative_to(self.folder.resolve()):
            draft.notes.append(
                f"Every file under {folder} is taken for an instance, and this experiment's own "
                "files will be there too. Move the instances to a folder of their own."
            )
        return folder

    def instances(self, directory: Path) -> dict[_Instance, _Instance]:
        """Each instance as a list would name it, under its content where it is a file."""
        base, entries = self.folder or directory, list[_Instance]()
        if self.listing is None:
            files = [path.relative_to(base) for path in sorted(base.rglob("*")) if path.is_file()]
            entries = [(str(f), ()) for f in files if not any(p[0] == "." for p in f.parts)]
        elif self.listing.is_file():
            entries = read_instance_list(self.listing, None)
        return {(_content(base / name) or name, extra): (name, extra) for name, extra in entries}


def class_lines(draft: Draft, directory: Path) -> list[str]:
    train, test = _source(draft, "train", directory), _source(draft, "test", directory)
    if test == _Source(None, None):
        return _split(draft, train, directory, "The scenario has no test instances")
    training, testing = train.instances(directory), test.instances(directory)
    kept = [instance for identity, instance in training.items() if identity not in testing]
    if training and not kept:
        return _split(draft, test, directory, "Every training instance is also a test instance")
    if len(kept) == len(training):
        return [f"train: {train.write(draft)}", f"test: {test.write(draft)}"]
    draft.files[_NEW_LIST] = "".join(f"{shlex.join([name, *extra])}\n" for name, extra in kept)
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
    if listing and listing.is_file() and not folder:
        names = [name for name, _ in read_instance_list(listing, None)]
        holders = (base for base in implied if all(Path(f"{base}/{n}").is_file() for n in names))
        folder = next(holders, None)
    if role == "train" and not (listing or folder):
        folder = scenario.folder / "Instances"
    return _Source(listing, folder)


def _split(draft: Draft, source: _Source, directory: Path, reason: str) -> list[str]:
    files, count = source.write(draft), len(source.instances(directory))
    if count == 1:
        raise DeadheatError(
            f"{draft.scenario.file}: there is only one distinct instance, and a tuning is never "
            "tested on an instance that it has seen. Add at least one more."
        )
    train, test = (count - count // 2, count // 2) if count else (1, 1)
    outcome = (
        f"so the {count} are split at random: {train} to tune on and {test} to test on."
        if count
        else "and its instances were not found. Set train and test to how many each should get."
    )
    draft.notes.append(f"{reason}, {outcome}")
    return [f"files: {files}  # split at random by the seed", f"train: {train}", f"test: {test}"]


def _content(path: Path) -> str | None:
    """None for an instance that is only a word which the runner understands."""
    return sha256_of(path) if os.path.isfile(path) else None
