"""The paths of the author's machine: finding them in files, and taking them out of messages."""

import io
import json
import os
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.formats.files import Files, unpacked_name

_SHARED = re.compile(r"/(usr|s?bin|lib\w*|etc|opt|dev|proc|sys|run)(/|$)|/(var/)?tmp$|/$")
_NAMES = r"(/[\w.+@~=-]+)"
_ABSOLUTE = re.compile(rf"((?<![\w.~/…}}<>)\]*-])|(?<=-[IL])){_NAMES}{{2,}}")
_QUOTED = re.compile(r"""(?<=")[~…]?(/[^/"\n]+){2,}(?=")|(?<=')[~…]?(/[^/'\n]+){2,}(?=')""")
_PACKAGE = Path(__file__).parents[2]


def is_shared(path: str | Path) -> bool:
    """Whether it is in a folder that every machine has, and says nothing of its user."""
    return bool(_SHARED.match(str(path))) and not Path(path).is_relative_to(Path.home())


class AuthorsPaths:
    """The folders that give an author away.

    They are the experiment's `folder`, the home, the current one, Python's and `others`, each also
    as its links resolve and by its first two names. In a message, a space may or may not end a
    path. So each folder with such a character, above these or a `used` file, is among them too.
    """

    def __init__(
        self, folder: Path, others: Iterable[Path] = (), used: Iterable[Path] = ()
    ) -> None:
        pythons = Path(sys.prefix), Path(sys.base_prefix), _PACKAGE.parent
        named = [folder, *others, Path.cwd(), Path(os.environ.get("PWD", "/")), *pythons]
        private = {each for path in named for each in (path, path.resolve()) if not is_shared(each)}
        private |= {Path(*path.parts[:3]) for path in private}
        above = {each for path in (*private, *used) for each in path.parents if not is_shared(each)}
        private |= {each for each in above if not re.fullmatch(_NAMES, f"/{each.name}")}
        shown = {path: "…" for path in private if folder not in path.parents}
        shown |= {Path.home(): "~", Path.home().resolve(): "~", folder: "."}
        self._shown = {
            str(path): name
            for path, name in shown.items()
            if path.is_absolute() and str(path) not in ("/", "/tmp", "/var/tmp")
        }
        self._pattern = re.compile(_any_of(self._shown))
        escaped = (json.dumps(each)[1:-1] for each in self._shown)
        self._bytes = re.compile(os.fsencode(_any_of({*self._shown, *escaped})))

    def scrubbed(self, text: str) -> str:
        """The text with the experiment's own paths made relative, and others cut to a name."""
        text = self._pattern.sub(lambda found: self._shown[found[0]], self._without_cut_path(text))
        text = _QUOTED.sub(_cut, text)
        return _ABSOLUTE.sub(_cut, re.sub(rf"(?<![\w/])[~…]{_NAMES}+", _cut, text))

    def find(self, content: bytes) -> tuple[str, int] | None:
        """The first path in it, with its line."""
        if found := self._bytes.search(content):
            return os.fsdecode(found[0]), content.count(b"\n", 0, found.start()) + 1
        return None

    def find_in_file(self, path: Path) -> tuple[str, int] | None:
        """The first path in a file. Parquet, gzip, bzip2, xz and zip files are also decoded."""
        return next(filter(None, map(self.find, _readings(path))), None)

    def _without_cut_path(self, text: str) -> str:
        """Only the end of a run's output is kept, which may start in the middle of a path."""
        ends = (path[start:] for path in self._shown for start in range(1, len(path) - 2))
        cut = max((end for end in ends if text.startswith(f"{end}/")), key=len, default="")
        return f"…{text.removeprefix(cut)}" if cut else text


def _any_of(paths: Iterable[str]) -> str:
    """A pattern for these paths. A short one, such as /app, counts only at the start of a path."""
    return "|".join(
        re.escape(path)
        + (r"(?![\w-])" if path.count("/") > 1 else rf"(?<![\w.~/+}}-]{re.escape(path)})(?=/)")
        for path in sorted(paths, key=len, reverse=True)
    )


def _cut(found: re.Match[str]) -> str:
    """A path as its file's name, or its place among the installed packages."""
    if is_shared(path := found[0]):
        return path
    return f"…/{path.rpartition('-packages/' if '-packages/' in path else '/')[2]}"


def _readings(path: Path) -> Iterator[bytes]:
    yield (content := path.read_bytes())
    with suppress(DeadheatError, OSError, ValueError, RuntimeError, zipfile.BadZipFile):
        if content.startswith(b"PAR1"):
            yield from _parquet_texts(content)
        elif content.startswith(b"PK\3\4"):
            with zipfile.ZipFile(path) as packed:
                yield from map(packed.read, packed.infolist())
        elif unpacked_name(path) != path:
            yield Files().read(path)


def _parquet_texts(content: bytes) -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow import parquet

    table = parquet.read_table(io.BytesIO(content))
    metadata: Mapping[bytes, bytes] = table.schema.metadata or {}
    yield from metadata.values()
    for column in table.columns:
        if not pa.types.is_primitive(column.type):
            distinct = column if pa.types.is_nested(column.type) else column.unique()
            yield str(distinct.to_pylist()).encode()
