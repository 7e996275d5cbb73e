"""irace's scenario.txt. It is a program in R, of which only `key = literal` is read."""

import re
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import read_value
from deadheat.formats.irace.lines import read_statements
from deadheat.formats.irace.r_syntax import TOKEN, unquote

_ASSIGNMENT = re.compile(r"([\w.]+)\s*(?:=|<-)\s*(.*?)\s*;?")
_RENAMED = {
    "hookRun": "targetRunner",
    "hookEvaluate": "targetEvaluator",
    "instanceDir": "trainInstancesDir",
    "instanceFile": "trainInstancesFile",
    "testInstanceDir": "testInstancesDir",
    "testInstanceFile": "testInstancesFile",
    "candidatesFile": "configurationsFile",
}
_USUAL_FILES = (
    "scenario.txt", "parameters.txt", "target-runner", "forbidden.txt", "configurations.txt",
    "irace.Rdata",
)  # fmt: skip
_WORDS = {"TRUE": "1", "T": "1", "FALSE": "0", "F": "0", "NA": "", "NULL": ""}


class Scenario:
    """Settings are taken out as they are used, so what is `left` was not carried over."""

    def __init__(self, path: Path) -> None:
        self.file = path
        self.folder = path.absolute().parent
        self.left: dict[str, str] = {}
        self.code: dict[str, str] = {}
        """The settings and other statements that R would have to run, and where each is."""
        for place, statement in read_statements(path):
            assignment = _ASSIGNMENT.fullmatch(statement)
            key, value = assignment.groups() if assignment else (statement[:40], "")
            key = _RENAMED.get(key, key)
            self.left.pop(key, None)
            self.code.pop(key, None)
            if (literal := _literal(value)) is None:
                self.code[key] = place
            else:
                self.left[key] = literal
        named = (v for k, v in self.left.items() if k.endswith(("File", "Runner", "Launcher")))
        files = [path, *(self._locate(name) for name in (*named, *_USUAL_FILES) if name)]
        self.own_files = {file.resolve() for file in files}
        """Those that it names, and those with irace's usual names. None is an instance."""

    def text(self, key: str) -> str:
        return self.left.pop(key, "")

    def path(self, key: str) -> Path | None:
        return self._locate(text) if (text := self.text(key)) else None

    def _locate(self, text: str) -> Path:
        return self.folder / Path(text.replace("\\", "/")).expanduser()

    def number(self, key: str) -> float:
        """0 where it is not set, as in irace."""
        number = read_value(self.text(key) or "0")
        if isinstance(number, str) or number < 0:
            raise DeadheatError(f"{self.file}: {key} is {number!r}. Give it a number, 0 or more.")
        return number


def _literal(value: str) -> str | None:
    if re.fullmatch(r"""(["']).*\1""", value) and len(TOKEN.findall(value)) == 1:
        return unquote(value)
    if not isinstance(read_value(number := value.removesuffix("L")), str | bool):
        return number
    return _WORDS.get(value)
