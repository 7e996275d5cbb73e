"""Reading the text files that users bring, and telling them what is going on."""

import sys
from pathlib import Path

from deadheat.core.errors import DeadheatError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DeadheatError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError as error:
        raise not_utf8(path, error) from None


def not_utf8(path: Path, error: UnicodeDecodeError) -> DeadheatError:
    return DeadheatError(
        f"{path}: byte {error.start + 1} is not UTF-8 text. Save the file as UTF-8."
    )


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
