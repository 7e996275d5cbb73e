"""Finding the files that a user's program is made of, without running it.

Following a file too many costs a rerun after it is edited. Missing one shows a stale result.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from deadheat.resolving.imports import imported_files, module_files, outline
from deadheat.resolving.programs import find_program, is_program

_MAX_SCRIPT_BYTES = 2**20
_PATH_LIKE = re.compile(r"~?[\w./+-]+")
_SYSTEM = ("/usr/", "/bin/", "/sbin/", "/lib", "/etc/", "/proc/", "/sys/", "/dev/")
_SCRIPTS = {".py", ".sh", ".bash", ".r", ".jl", ".js", ".pl", ".rb", ".lua", ".m"}
_LOGS = {".log", ".out", ".err"}


def command_files(words: Sequence[str], directory: Path) -> list[Path]:
    """The program, each file that the command names, and the code that those call or import."""
    files = [program] if (program := find_program(words[0], directory)) else []
    for previous, word in pairwise(words):
        named = filter(os.path.isfile, _named_by(word, directory))
        files += [path for path in named if path.suffix not in _LOGS or _is_code(path)]
        if previous == "-m":
            files += module_files(directory, [*word.split("."), "__main__"])
        if previous == "-c":
            files += _code_among(_PATH_LIKE.findall(word), [directory])
    if program and program.name == "java" and "-jar" not in words:
        files += _classes(words, directory)
    return with_their_code(files, directory)


def named_data(words: Sequence[str], directory: Path) -> tuple[Path, ...]:
    """What `command_files` has other than code, or would have if there were such files."""
    named = (path for word in words[1:] for path in _named_by(word, directory))
    return tuple(
        path
        for path in dict.fromkeys(named)
        if path.suffix not in _LOGS and not (os.path.isfile(path) and _is_code(path))
    )


def with_their_code(first: Iterable[Path], directory: Path) -> list[Path]:
    """The files, and all the code in and around `directory` that they call or import."""
    files = list(dict.fromkeys(first))
    roots = [directory, *(file.parent for file in files if file.suffix == ".py")]
    roots += _own_part_of_python_path(directory)
    for file in files:  # grows
        source = _script_source(file)
        is_python = file.suffix == ".py" or b"python" in source.partition(b"\n")[0]
        text = " ".join(outline(source).strings) if is_python else source.decode(errors="replace")
        words = list(dict.fromkeys(_PATH_LIKE.findall(text)))
        folders = _folders_among(words, [directory, file.parent])
        found = list(_code_among(words, folders))
        roots += [path.parent for path in found if path.suffix == ".py"]
        if re.search(rb"sys\.path|PYTHONPATH", source):
            roots += folders
        if is_python:
            found += imported_files(file, list(dict.fromkeys(roots)))
        files += [path for path in dict.fromkeys(found) if path not in files]
    return files


def _named_by(word: str, directory: Path) -> list[Path]:
    return [directory / part for part in [word, *re.split("[=:]", word)]]


def _own_part_of_python_path(directory: Path) -> list[Path]:
    """Through PYTHONPATH or an editable install. An environment kept there is left out."""
    entries = (Path(entry) for entry in sys.path if entry)
    inside = (entry for entry in entries if entry.is_relative_to(directory))
    installed = (sys.prefix, sys.base_prefix)
    return [
        entry
        for entry in inside
        if not any(map(entry.is_relative_to, installed)) and not (entry / "deadheat").is_dir()
    ]


def _classes(words: Sequence[str], directory: Path) -> list[Path]:
    options = ("-cp", "-classpath", "--class-path")
    class_path = ":".join(word for option, word in pairwise(words) if option in options)
    entries = [directory / entry for entry in class_path.split(":")]
    jars = [jar for entry in entries if entry.name == "*" for jar in entry.parent.glob("*.jar")]
    return sorted(jars + [file for entry in entries for file in entry.glob("**/*.class")])


def _script_source(file: Path) -> bytes:
    content = file.read_bytes() if file.stat().st_size <= _MAX_SCRIPT_BYTES else b""
    return content if content.startswith(b"#!") or file.suffix.lower() in _SCRIPTS else b""


def _folders_among(words: list[str], folders: list[Path]) -> list[Path]:
    """Where a script may `cd` to, or join a path from: two steps from the folders given."""
    for _ in range(2):
        named = (path.resolve() for path in _places(words, folders) if os.path.isdir(path))
        folders = list(dict.fromkeys([*folders, *named]))
        words = [word for word in words if word.strip("./")]  # go up once at most
    return folders


def _code_among(words: list[str], folders: list[Path]) -> Iterator[Path]:
    """Programs and scripts only: any other file that a script names may be one that it writes."""
    for path in _places(words, folders):
        if os.path.isfile(path) and _is_code(path):
            yield path.resolve()


def _places(words: list[str], folders: list[Path]) -> Iterator[Path]:
    """The first part of a word may be a variable, as in $DIR/solver.

    The system's own programs are left out, since every upgrade would void the runs.
    """
    for word in words:
        start, _, rest = word.partition("/")
        if rest and start in ("~", "HOME"):
            yield Path.home() / rest
        elif not start and rest.strip("/") and not f"{word}/".startswith(_SYSTEM):
            yield Path(word)
        for relative in filter(None, (start and word, rest.lstrip("/"))):
            yield from (folder / relative for folder in folders)


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in {*_SCRIPTS, ".jar"} or is_program(path)
