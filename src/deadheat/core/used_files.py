"""The files that users' code reads: which of them count, and seeing those of this process."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.files import Signature, signature_of

_INSTALLED = re.compile(r"/(site-packages|dist-packages|site-library)/|\.jar$")
_SYSTEM = re.compile(r"/(usr/)?(lib(32|64|exec)?|share)/|/(etc|var/(cache|lib|log))/")
_HOUSEKEEPING = re.compile(
    r"^/(proc|sys|run|var/run)/|^/dev/(?!shm/)|/python3\.\d+t?/(?!site-packages|dist-packages)"
    r"|/(__pycache__|hsperfdata_\w+|\.julia/(compiled|logs)|[^/]+\.(dist|egg)-info)/"
    r"|/(pyvenv\.cfg|_virtualenv\.py|__editable__[^/]*)$|/site-packages/([^/]+\.pth|_distutils_hack/.*)$"
    rf"|^{re.escape(str(Path(__file__).parents[1]))}/"
)
_RUNTIME_CACHES = re.compile(
    re.escape(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    + r"/(ccache|cython|deno|fontconfig|go-build|matplotlib|mesa\w*|node|numba|nvidia|pip|pocl"
    r"|pypoetry|R|rattler|sccache|torch\w*|uv)/"
)
_UTILITIES = re.compile(
    r"(/usr)?/s?bin/(\[|[gm]?awk|basename|(ba|da|z)?sh|bc|bzip2|z?cat|chmod|cp|cut|date|dirname|echo"
    r"|e?grep|env|expr|false|find|g(un)?zip|head|hostname|id|kill|ldconfig|ln|ls|mkdir|mkfifo"
    r"|mktemp|mv|nice|nohup|printf|ps|pwd|readlink|realpath|rm|rmdir|sed|seq|sleep|sort|stdbuf|tail|taskset"
    r"|tee|test|time|timeout|touch|tr|true|uname|uniq|wc|which|xargs|xz)"
)
_BYTECODE = re.compile(r"/__pycache__/([^/.]+)\.[^/]+\.pyc$")
_BYTECODE_HOME = sys.pycache_prefix and f"{Path(sys.pycache_prefix).resolve()}/"
"""Under PYTHONPYCACHEPREFIX, a tree that stands in for every `__pycache__`."""


class UsedFile(NamedTuple):
    """A file as it was when it was read."""

    path: str
    signature: Signature
    on_path: bool = False
    """A program that was found on the PATH."""
    is_link: bool = False
    """A link to a folder, which counts by where it points."""
    is_sought_unseen: bool = False
    """Earlier runs may have looked for it without our seeing."""


@lru_cache(maxsize=4096)
def is_users(path: str) -> bool:
    """Whether a file is the user's: not the system's, Python's or deadheat's, and no cache."""
    if _HOUSEKEEPING.search(path) or (_BYTECODE_HOME and path.startswith(_BYTECODE_HOME)):
        return False
    return bool(_INSTALLED.search(path)) or not (_SYSTEM.match(path) or _RUNTIME_CACHES.match(path))


def is_utility(path: str) -> bool:
    """Whether it is a tool such as `sed`, whose upgrade must not void every wrapper's runs."""
    return bool(_UTILITIES.fullmatch(path))


def is_own_code(path: str) -> bool:
    """Whether a file is the user's, and in no installed package."""
    return is_users(path) and not _INSTALLED.search(path)


def source_of(path: str) -> str:
    """The source for a module's bytecode, which Python opens in its place. Any other path stays."""
    if not path.endswith(".pyc"):
        return path
    if _BYTECODE_HOME and path.startswith(_BYTECODE_HOME):
        mirrored = Path("/", path.removeprefix(_BYTECODE_HOME))
        path = str(mirrored.parent / "__pycache__" / mirrored.name)
    return _BYTECODE.sub(r"/\1.py", path)


class _Observer:
    """Listens to Python's audit events, and notes the files that each owner's code opens."""

    def __init__(self) -> None:
        self.owner: Hashable = None
        self.but = ""
        self.read: dict[Hashable, dict[str, Signature]] = defaultdict(dict)
        self.written: set[str] = set()

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.owner is None or event not in ("open", "import", "ctypes.dlopen"):
            return
        name = arguments[1 if event == "import" else 0]
        if not isinstance(name, str | bytes | os.PathLike):
            return
        path = source_of(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_CREAT):
            self.written.add(path)
        elif (
            not (self.but and f"{path}/".startswith(f"{self.but}/"))
            and is_users(path)
            and os.path.isfile(path)
        ):
            self.read[self.owner].setdefault(path, signature_of(path))


@cache
def _observer() -> _Observer:
    sys.addaudithook(observer := _Observer())
    return observer


@contextmanager
def observing(owner: Hashable, but: Path | None = None) -> Iterator[None]:
    """Note the files that are read inside as `owner`'s, or as nobody's if that is None."""
    observer = _observer()
    outer = observer.owner, observer.but
    observer.owner, observer.but = owner, str(but.absolute()) if but else ""
    try:
        yield
    finally:
        observer.owner, observer.but = outer


def take_files_of(owner: Hashable) -> tuple[UsedFile, ...]:
    """The files noted since the last call, less any that this process wrote."""
    observer = _observer()
    read = observer.read.pop(owner, {})
    return tuple(UsedFile(*each) for each in read.items() if each[0] not in observer.written)
