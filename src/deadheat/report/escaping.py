"""Keeping users' names as text in LaTeX, spreadsheets, file names, figures and terminals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import cycle

_LATEX = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*-`'"},  # else an option of \\, or half a ligature
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "–": "--",
    "×": r"$\times$",
    "±": r"$\pm$",
    "∞": r"$\infty$",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


def latex(text: str) -> str:
    """ASCII that needs no package. A character that pdflatex lacks is shown as its code point."""
    pieces = re.split("([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)", printable(text))
    plain = (unicodedata.normalize("NFKC", piece) for piece in pieces)
    return "".join(
        f"$^{{{piece.replace('−', '-')}}}$" if raised else "".join(map(_latex_character, piece))
        for piece, raised in zip(plain, cycle([False, True]))
    )


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return f"(U+{ord(character):04X})"


def spreadsheet(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    text = re.sub("\r\n?", "\n", text)  # a lone return would be left unquoted, and start a row
    is_number = re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text)
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t")) and not is_number else text


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A distinct word for each name, safe in any file system, in a URL and in LaTeX."""
    words = {}
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        words[name] = "-".join(re.findall("[a-z0-9]+", plain))[:40] or "unnamed"
    return _distinct(words, "{}_{}")


def labels(names: Iterable[str], length: int) -> dict[str, str]:
    """A distinct label for each name, short enough for a figure."""
    start, end = length // 2, (length - 1) // 2
    short = {
        name: printable(name if len(name) <= length else f"{name[:start]}…{name[-end:]}")
        for name in names
    }
    return _distinct(short, "{} ({})")


def _distinct(words: dict[str, str], numbered: str) -> dict[str, str]:
    while len(uses := Counter(words.values())) < len(words):
        words = {
            name: word if uses[word] == 1 else numbered.format(word, place)
            for place, (name, word) in enumerate(words.items(), start=1)
        }
    return words
