"""Where an experiment's files go."""

import fcntl
import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from deadheat.core.errors import DeadheatError
from deadheat.core.files import write_file
from deadheat.core.provenance import FORMAT_VERSION
from deadheat.running.observing.watched_solver import Site

RESULTS = Path("results")
TUNING_TABLE, TUNING_TEXT = "saved/tuning.parquet", "saved/tuning.txt"
"""Within a results folder, what the target `tune` keeps for Python and for the terminal."""


@dataclass(frozen=True)
class Layout:
    """One results folder. Paths are relative to where the experiment is run, so it can be moved.

    What is outside `cache` must not be forgotten with it.
    """

    root: Path

    @classmethod
    def of(cls, experiment_name: str) -> "Layout":
        return cls(RESULTS / experiment_name)

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def tuned_on(self) -> Path:
        return self.root / "tuned-on"

    @property
    def tested_on(self) -> Path:
        return self.root / "tested-on"

    @property
    def code(self) -> Path:
        """The files that each version of the user's code was seen to use."""
        return self.root / "code"

    @property
    def given(self) -> Path:
        """An experiment that came as a dict, with the objects in it."""
        return self.root / "given"

    @property
    def experiment_files(self) -> Path:
        """The list of those that were run under this name."""
        return self.root / ".experiment-files.json"

    @property
    def last_error(self) -> Path:
        return self.root / "logs" / "error.txt"

    @property
    def head(self) -> Path:
        """Word from the Snakemake that is running the experiment."""
        return self.cache / "jobs" / "head.json"

    @property
    def outline(self) -> Path:
        return self.cache / "jobs" / "outline.json"

    @property
    def cpu_models(self) -> Path:
        return self.cache / "cpu-models"

    @property
    def site(self) -> Site:
        return Site(self.root.absolute(), self.root.absolute().parents[1] / ".deadheat" / "locks")

    def published(self, pilot: bool) -> Path:
        return self.root / "pilot" if pilot else self.root

    def stamp(self, key: str, pilot: bool) -> Path:
        return self.published(pilot) / f".stamp-{key}"

    def job_file(self, stage: str, job: str, suffix: str) -> Path:
        """A job's `done` receipt, `spec`, number of `threads` or `count` of runs, or its word that
        it landed on an `unlike` node."""
        return self.cache / "jobs" / stage / f"{job}.{suffix}"

    def log(self, stage: str, job: str) -> Path:
        return self.root / "logs" / stage / f"{job}.log"

    def instance_facts(self, problem_key: str) -> Path:
        return self.cache / "files" / f"{problem_key}.json"

    def generated(self, stream_key: str) -> Path:
        return self.cache / "generated" / stream_key

    def tuning(self, key: str) -> Path:
        return self.cache / "tunings" / f"{key}.jsonl"

    def ablation(self, key: str) -> Path:
        return self.cache / "ablations" / f"{key}.jsonl"

    def shard(self, key: str) -> Path:
        return self.cache / "shards" / f"{key}.jsonl"

    def analysis(self, key: str) -> Path:
        return self.cache / "analyses" / key

    def tuning_journal(self, key: str) -> Path:
        return self.cache / "journals" / "tuning" / f"{key}.jsonl"

    def test_journal(self, algorithm_key: str, instance_content: str) -> Path:
        return self.cache / "journals" / algorithm_key / f"{instance_content}.jsonl"

    def journals(self) -> list[Path]:
        return sorted(self.cache.glob("journals/*/[!.]*.jsonl"))

    def used_version(self, version: str) -> Path:
        """A mark, beside the runs, that a version's name has been given out."""
        return self.cache / "journals" / "versions" / version

    def format_mark(self, version: int = FORMAT_VERSION) -> Path:
        return self.root / f".format-{version}"

    def check_format(self) -> None:
        for mark in self.root.glob(".format-*"):
            if mark not in map(self.format_mark, range(FORMAT_VERSION + 1)):
                raise DeadheatError(
                    f"{self.root} was written by a later deadheat ({mark.name[1:]}). "
                    "Upgrade deadheat, or use another `name`."
                )

    def lock(self) -> IO[str]:
        """Held until the file is closed, or the process ends in any way."""
        self.root.mkdir(parents=True, exist_ok=True)
        file = (self.root / ".lock").open("w")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise DeadheatError(
                f"{self.root} is already being run by another process. Wait for it, or stop it."
            ) from None
        self.format_mark().touch()
        return file


def write_json(path: Path, content: object) -> None:
    write_file(path, json.dumps(content).encode())


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_cached(path: Path) -> Any:
    """None if the file is missing or damaged, in which case it is made again."""
    try:
        return read_json(path)
    except (OSError, ValueError):
        return None
