"""Measuring labels, and breaking long ones. Type sizes are in points, and widths in inches."""

import re
from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import findfont, get_font

from deadheat.report.escaping import printable
from deadheat.report.figures.font import WHOLE

NORMAL, SMALL = 7, 6.5
LINE = 0.11
"""The height of a line of a label."""


def text_width(texts: Iterable[str], size: float = SMALL) -> float:
    """Of the widest line among `texts`."""
    lines = (line for text in texts for line in text.splitlines())
    return size / 72 * max((sum(map(_advance, line)) for line in lines), default=0)


def size_to_fit(text: str, width: float, size: float = NORMAL) -> float:
    return min(size, size * width / text_width([text], size))


def wrapped(text: str, width: float = 1.4, size: float = SMALL, most_lines: int = 9) -> str:
    """Broken between words where it can be. What is still too long loses its middle."""
    text = printable(text)
    shown, kept = text, min(len(text), 60 * most_lines)
    while len(lines := _lines(shown, width * 72 / size)) > most_lines and kept > 2:
        kept -= 1
        shown = f"{text[: (kept + 1) // 2]}…{text[-(kept // 2) :]}"
    return "\n".join(line.strip() for line in lines)


def _lines(text: str, room: float) -> list[str]:
    lines = [""]
    for word in re.split(r"(?<=[ _/-])|(?<=\D\.)|(?<=[a-z])(?=[A-Z])", text):
        for piece in [word] if sum(map(_advance, word)) <= room else word:
            if lines[-1] and sum(map(_advance, (lines[-1] + piece).rstrip())) > room:
                lines.append("")
            lines[-1] += piece
    return lines


@cache
def _advance(character: str) -> float:
    """A character's width, as a share of the type size. One that the font lacks shows as a box."""
    font = get_font(findfont(WHOLE))
    if not font.get_char_index(ord(character)):
        return 1.2
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
