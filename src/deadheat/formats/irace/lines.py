"""What all of irace's files share: comments, and words that a shell would split."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.text import read_text
from deadheat.formats.irace.r_syntax import TOKEN

_BEFORE_COMMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|[^#])*""")


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """The place and the text of each line that holds more than a comment."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if text := _BEFORE_COMMENT.findall(line)[0].strip():
            yield f"{path}, line {number}", text


def split_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise DeadheatError(
            f"{text!r} has a quote that is not closed, or ends in a backslash. "
            "Write it as you would in a shell."
        ) from None


def read_statements(path: Path) -> Iterator[tuple[str, str]]:
    """As in R, a statement goes on while a bracket is open or a line ends in an operator."""
    start, statement, depth = "", "", 0
    for place, line in read_lines(path):
        start, statement = start or place, f"{statement} {line}".lstrip()
        tokens = TOKEN.findall(line)
        depth += sum((token in "([{") - (token in ")]}") for token in tokens)
        if depth <= 0 and not line.endswith(tuple("&|+-*/%=<>,")):
            yield start, statement
            start, statement, depth = "", "", 0
    if statement:
        raise DeadheatError(f"{start}: {statement[:60]!r} never ends. Look for an open bracket.")
