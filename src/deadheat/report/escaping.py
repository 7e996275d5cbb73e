"""Keeping users' names as text in LaTeX, spreadsheets, file names, figures and terminals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle
from os.path import commonprefix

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
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "≤": r"$\leq$",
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


@lru_cache(maxsize=4096)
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


def file_names(names: Iterable[str], keeps_spelling: bool = False) -> dict[str, str]:
    """A distinct word for each name, safe in any file system, in a URL and in LaTeX.

    One that `keeps_spelling` has capitals, dots and underscores, unless only case tells it apart.
    """
    plain = {n: unicodedata.normalize("NFKD", n).encode("ascii", "ignore").decode() for n in names}
    spelled = {n: re.sub(r"[^\w.]+", "-", text).strip(".-")[:100] for n, text in plain.items()}
    if keeps_spelling and len({each.lower() for each in spelled.values() if each}) == len(plain):
        return spelled
    words = {n: "-".join(re.findall("[a-z0-9]+", text.lower()))[:40] for n, text in plain.items()}
    return _distinct({name: word or "unnamed" for name, word in words.items()}, "{}_{}")


def labels(names: Iterable[str], length: int = 60) -> dict[str, str]:
    """A distinct label for each name. One that is too long for a figure loses what all the names
    begin with, or else its middle."""
    names = list(names)
    is_long = len(names) > 1 and max(map(len, names)) > length
    shared = len(re.sub(r"[^\W_]*$", "", commonprefix(names))) if is_long else 0  # noqa: RUF071

    def short(name: str) -> str:
        name = f"…{name[shared:]}" if shared else name
        return (
            name if len(name) <= length else f"{name[: length // 2]}…{name[-((length - 1) // 2) :]}"
        )

    return _distinct({name: printable(short(name)) for name in names}, "{} ({})")


def _distinct(words: dict[str, str], numbered: str) -> dict[str, str]:
    while len(uses := Counter(words.values())) < len(words):
        words = {
            name: word if uses[word] == 1 else numbered.format(word, place)
            for place, (name, word) in enumerate(words.items(), start=1)
        }
    return words
