"""What the parts of an experiment file are read against."""

import glob
from dataclasses import dataclass
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.plugins import OBJECT_SUFFIX, Plugin
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.code import Code
from deadheat.parsing.schema import AlgorithmEntry
from deadheat.running.contract import Rules
from deadheat.store.layout import Layout


@dataclass(frozen=True)
class Folder:
    """The experiment file's folder, which its paths are relative to."""

    path: Path

    def locate(self, written: str) -> Path:
        """The path that is meant. A link to a file keeps its name, as the user knows that."""
        path = self.path / (Path(written).expanduser() if written.startswith("~/") else written)
        return path.parent.resolve() / path.name if ".." in path.parts[:-1] else path

    def plugin(self, written: str) -> Plugin | None:
        """The plugin that `file.py:name` stands for. None for a plain name."""
        file, _, name = written.rpartition(":")
        if written.endswith(".py"):
            raise DeadheatError(f"{written!r} names a file only. Write {written}:name.")
        if not file:
            return None
        if not (file.endswith((".py", OBJECT_SUFFIX)) and self.locate(file).is_file()):
            raise DeadheatError(f"there is no Python file {self.locate(file)}. Check the path.")
        return Plugin(self.locate(file).resolve(), name, self.path)

    def label(self, written: str) -> str:
        """The name to show to a reader: an object's file means nothing to anyone."""
        plugin = self.plugin(written)
        return plugin.name if plugin and plugin.is_object else written

    def expand(self, written: str) -> list[Path]:
        """The files of a path, a folder (at any depth) or a glob. Hidden ones are left out."""
        path = self.locate(written)
        if path.is_file():
            return [path]
        if path.is_dir():
            root, pattern = path, "**"
        else:
            root, pattern = self.path, str(path) if written.startswith("~/") else written
        names = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207  # skips hidden
        files = [Folder(root).locate(name) for name in sorted(names) if "__pycache__" not in name]
        if files := [file for file in files if file.is_file()]:
            return files
        raise DeadheatError(
            f"there is no file at {path}. Paths are relative to the experiment file."
        )


@dataclass(frozen=True)
class Context:
    """What all parts of one experiment share. In a `dry_run`, nothing is fetched or written."""

    folder: Folder
    layout: Layout
    seed: int
    rules: Rules
    budget: BudgetRule
    tuning_budget: BudgetRule
    problem_code: Code
    problem_key: str
    dry_run: bool

    def restarts(self, entry: AlgorithmEntry) -> bool:
        is_pointless = entry.deterministic or self.rules.objective == "time"
        return entry.restart is not False and not is_pointless

    @property
    def features(self) -> set[str]:
        """The features that the budgets need of each instance."""
        rules = self.budget, self.tuning_budget
        return {name for rule in rules if rule.expression for name in rule.expression.names}
