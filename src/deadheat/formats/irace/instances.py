"""irace's instances file: an instance a line, followed by any extra arguments."""

from pathlib import Path

from deadheat.core.errors import DeadheatError, located
from deadheat.formats.irace.lines import read_lines, split_words


def read_instance_list(path: Path, folder: Path | None) -> list[tuple[str, tuple[str, ...]]]:
    """Each instance as irace would pass it, and its extra arguments. It need not be a file."""
    prefix = "" if folder is None else f"{folder.resolve()}/"
    instances = []
    for place, line in read_lines(path):
        with located(place):
            name, *arguments = split_words(line)
        instances.append((prefix + name, tuple(arguments)))
    if not instances:
        raise DeadheatError(f"{path}: there is no instance in it. List one on each line.")
    return instances
