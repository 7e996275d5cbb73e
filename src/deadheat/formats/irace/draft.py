"""An experiment file in the making, and what its user must be told."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from deadheat.formats.irace.scenario import Scenario


@dataclass
class Draft:
    """A conversion under way, with the notes for its user."""

    scenario: Scenario
    folder: Path
    notes: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    def relative(self, path: Path) -> str:
        """A link keeps its own name, as a program may behave according to it."""
        place = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        return os.path.relpath(place, self.folder.resolve())

    def refer(self, path: Path) -> str:
        """`path` as the experiment file writes it."""
        self.expect(path)
        return quote(self.relative(path))

    def expect(self, path: Path) -> None:
        note = f"{self.relative(path)} does not exist. Put it there, or mend the path."
        if not path.exists() and note not in self.notes:
            self.notes.append(note)


def quote(text: str) -> str:
    """`text` in YAML, with quotes unless it is plainly a path or an option."""
    plain = re.fullmatch(r"[./]+/[\w./-]*|--?[a-z][\w-]*|[a-z][\w./-]*", text, re.I | re.ASCII)
    reserved = text.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
    return text if plain and not reserved else json.dumps(text, ensure_ascii=False)


def quote_list(words: list[str]) -> str:
    return f"[{', '.join(map(quote, words))}]"
