"""Which row of a table of references belongs to which instance."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from deadheat.core.errors import DeadheatError

Key = TypeVar("Key", bound=Hashable)
Row = TypeVar("Row")

_FILE = re.compile(r"(.+?)(\.[a-z]{1,8})??(\.(txt|dat|sol|sln))?(\.(gz|xz|bz2|zip))?", re.DOTALL)


class _Name(NamedTuple):
    """A path in lower case. `kind` is a suffix such as `.cnf`; `.txt` and `.gz` say nothing."""

    folders: list[str]
    stem: str
    kind: str | None

    @classmethod
    def of(cls, path: str) -> "_Name":
        *folders, file = re.split(r"[/\\]+", path.casefold())
        parts = _FILE.fullmatch(file)
        inward = [folder for folder in reversed(folders) if folder.strip(".")]
        return cls(inward, *(parts.group(1, 2) if parts else (file, None)))

    def likeness(self, other: "_Name") -> tuple[int, bool] | None:
        """How much two names with one stem share. None if they disagree on anything."""
        depth = min(len(self.folders), len(other.folders))
        if self.folders[:depth] != other.folders[:depth]:
            return None
        same_kind = self.kind == other.kind
        return (depth, same_kind) if same_kind or not (self.kind and other.kind) else None


def match_references(
    rows: Mapping[str, Row], instances: Iterable[tuple[Key, str, str]]
) -> dict[Key, Row]:
    """The rows of `instances`, each of which is a key, a name and a path. Copies share a key.

    A row fits by the exact name, or by the path with less of its folders or suffix written out.
    It goes to the one instance that it fits best, and never to a second.
    """
    by_stem = defaultdict(list)
    for row in rows:
        parsed = _Name.of(row)
        by_stem[parsed.stem].append((row, parsed))
    fits: dict[str, list[tuple[tuple[int, ...], Key, str]]] = defaultdict(list)
    example = ""
    for key, name, path in instances:
        own, example = _Name.of(path), example or name
        for row, parsed in by_stem[own.stem]:
            if likeness := own.likeness(parsed):
                fits[row].append(((row == path, *likeness, row == name), key, path))
        if name in rows:
            fits[name].append(((False, 0, True, True), key, path))
    offers: dict[Key, list[tuple[tuple[int, ...], str, str]]] = defaultdict(list)
    for row, candidates in fits.items():
        best = max(fit for fit, _, _ in candidates)
        (key, path), *rivals = {key: path for fit, key, path in candidates if fit == best}.items()
        if rivals:
            raise DeadheatError(
                f"the row {row!r} fits both {path!r} and {rivals[0][1]!r}. "
                "Give each its own row, with as much of that name as tells them apart."
            )
        offers[key].append((best, row, path))
    if not offers:
        raise DeadheatError(
            f"it names none of the instances, such as {example!r}. Check its column `instance`."
        )
    matched = {}
    for key, offered in offers.items():
        best, row, path = max(offered)
        if others := [
            other for fit, other, _ in offered if fit == best and rows[other] != rows[row]
        ]:
            raise DeadheatError(
                f"the rows {row!r} and {others[0]!r} both fit {path!r}. Remove one of them."
            )
        matched[key] = rows[row]
    return matched
