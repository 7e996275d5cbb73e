"""The one exception that users see as a message rather than a traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DeadheatError(Exception):
    """An error that the user can mend. Its message names the place, the value and the way out."""

    starts_at_key = False


class Key(str):
    """A place inside an entry of the experiment file."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of any message raised inside. A `Key` joins the place around it."""
    try:
        yield
    except DeadheatError as error:
        located_error = type(error)(f"{place}{'.' if error.starts_at_key else ': '}{error}")
        located_error.starts_at_key = isinstance(place, Key)
        raise located_error from None


def suggest(word: str, known: Iterable[str]) -> str:
    """The way out of a misspelt name."""
    names = list(known)
    if close := difflib.get_close_matches(word.lower(), names, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Use one of: {', '.join(names)}." if names else "Remove it."
