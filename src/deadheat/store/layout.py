"""Where an experiment's files go, and how they are written."""

import fcntl
import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from deadheat.core.errors import DeadheatError
from deadheat.core.files import write_file
from deadheat.core.provenance import FORMAT_VERSION

RESULTS = Path("results")
EXPERIMENT_VARIABLE = "DEADHEAT_EXPERIMENT"
"""How `deadheat run` tells the Snakefile which file to read."""


@dataclass(frozen=True)
class Layout:
    """Paths are relative to the folder in which the experiment is run, so it can be moved."""

    root: Path

    @classmethod
    def of(cls, experiment_name: str) -> "Layout":
        return cls(RESULTS / experiment_name)

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def tuned_on(self) -> Path:
        """Outside the cache, because it must not be forgotten with it."""
        return self.root / "tuned-on"

    @property
    def tested_on(self) -> Path:
        """Outside the cache too."""
        return self.root / "tested-on"

    def published(self, pilot: bool) -> Path:
        return self.root / "pilot" if pilot else self.root

    def stamp(self, digest: str, pilot: bool) -> Path:
        return self.published(pilot) / f".stamp-{digest}"

    @property
    def last_error(self) -> Path:
        return self.root / "logs" / "error.txt"

    def tally(self, output: Path) -> Path:
        return self.root / "logs" / f"{output.parent.name}-{output.stem}.count"

    def check_format(self) -> None:
        marks = {path.name for path in self.root.glob(".format-*")} - {f".format-{FORMAT_VERSION}"}
        if marks:
            raise DeadheatError(
                f"{self.root} was written by a later deadheat ({marks.pop()[1:]}). "
                "Upgrade deadheat, or use another `name`."
            )

    def lock(self) -> IO[str]:
        """Held until the file is closed, or the process ends in any way."""
        self.root.mkdir(parents=True, exist_ok=True)
        (self.root / f".format-{FORMAT_VERSION}").touch()
        file = (self.root / ".lock").open("w")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise DeadheatError(
                f"{self.root} is already being run by another process. Wait for it, or stop it."
            ) from None
        return file

    def output(self, stage: str, digest: str) -> Path:
        return self.cache / stage / f"{digest}.{'npz' if stage == 'test' else 'json'}"

    def spec(self, stage: str, digest: str) -> Path:
        return self.cache / "specs" / f"{stage}-{digest}.pickle"

    def threads(self, stage: str, digest: str) -> Path:
        """How many a job was planned with, for the node that runs it."""
        return self.spec(stage, digest).with_suffix(".threads")

    def generated(self, digest: str) -> Path:
        return self.cache / "generated" / digest

    def tuning(self, digest: str) -> Path:
        return self.cache / "tunings" / f"{digest}.json"

    def tuning_journal(self, digest: str) -> Path:
        return self.cache / "journals" / "tuning" / f"{digest}.jsonl"

    def test_journal(self, run_digest: str, instance_content: str) -> Path:
        return self.cache / "journals" / run_digest / f"{instance_content}.jsonl"


def write_json(path: Path, content: object) -> None:
    write_file(path, json.dumps(content).encode())


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
