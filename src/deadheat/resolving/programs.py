"""Finding the program that a command starts, and why it would not start."""

import os
import shutil
from pathlib import Path

from deadheat.core.errors import DeadheatError

COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # Linux, macOS, universal macOS


def find_program(word: str, directory: Path) -> Path | None:
    if "/" in word:
        return directory / word if os.path.isfile(directory / word) else None
    return Path(found) if (found := shutil.which(word)) else None


def check_program(word: str, directory: Path) -> None:
    if (program := find_program(word, directory)) is None:
        raise DeadheatError(_describe_missing(word, directory))
    if not os.access(program, os.X_OK):
        raise DeadheatError(f"{program} is not executable. Run chmod +x on it.")
    if (first_line := _first_line(program)).startswith(COMPILED):
        return
    if not first_line.startswith(b"#!"):
        raise DeadheatError(
            f"{program} does not start with #!. Add that line, or name its interpreter first."
        )
    if first_line.endswith(b"\r\n"):
        raise DeadheatError(
            f"{program} has Windows line ends, so it cannot start. Save it with LF."
        )
    interpreter = os.fsdecode(b"".join(first_line[2:].split()[:1]))
    if find_program(interpreter, directory) is None:
        raise DeadheatError(
            f"{program} needs {interpreter}, which is not there. Correct its first line."
        )


def _describe_missing(word: str, directory: Path) -> str:
    if "/" in word:
        way_out = "Give each argument as an item of its own." if " " in word else "Build it first."
        return f"there is no program {directory / word}. {way_out}"
    is_here = os.path.isfile(directory / word)
    way_out = f"Write ./{word}." if is_here else "Install it, or give its path."
    return f"there is no program {word!r} on the PATH. {way_out}"


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(256)
