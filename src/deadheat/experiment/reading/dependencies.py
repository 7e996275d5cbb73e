"""Finding the files that a program or a Python module is made of, without running it."""

import ast
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

_MAX_SCRIPT_BYTES = 2**20
_PATH_LIKE = re.compile(r"[\w.+-][\w./+-]*")
_CODE_SUFFIXES = {".py", ".sh", ".bash", ".r", ".jl", ".jar", ".js", ".pl", ".rb", ".lua", ".m"}
_COMPILED_MODULES = ("{}.so", "{}.*.so")


def with_imports(files: Iterable[Path], roots: Sequence[Path]) -> list[Path]:
    """The files, and every module below one of `roots` that they import, however indirectly."""
    found: dict[Path, None] = {}
    waiting = list(files)[::-1]
    while waiting:
        if (file := waiting.pop()) not in found:
            found[file] = None
            if file.suffix == ".py":
                waiting += reversed(list(_imported_files(file, roots)))
    return list(found)


def own_code(file: Path) -> list[Path]:
    """One of deadheat's modules and what it imports from its own layer."""
    package = Path(__file__).parents[2]
    layer = package / file.relative_to(package).parts[0]
    modules = with_imports([file], [package.parent])
    return [path for path in modules if path.is_relative_to(layer) and path.name != "__init__.py"]


def find_program(word: str, directory: Path) -> Path | None:
    if "/" in word:
        return directory / word if _is_file(directory / word) else None
    return Path(found) if (found := shutil.which(word)) else None


def command_files(words: Sequence[str], directory: Path) -> list[Path]:
    """The program, each file that the command names, and the code that those call or import."""
    files = [program] if (program := find_program(words[0], directory)) else []
    for previous, word in pairwise(words):
        parts = dict.fromkeys([word, *re.split("[=:]", word)])
        files += [directory / part for part in parts if _is_file(directory / part)]
        if previous == "-m":
            files += _module_files(directory, [*word.split("."), "__main__"])
        if previous == "-c":
            files += _code_named_in(word, [directory])
    if program and program.name == "java":
        files += _classes(words, directory)
    for file in files:  # grows as wrappers turn out to call other code
        named = _code_named_in(_wrapper_text(file), [directory, file.parent])
        files += [path for path in dict.fromkeys(named) if path not in files]
    return with_imports(
        files, [directory, *(file.parent for file in files if file.suffix == ".py")]
    )


def _imported_files(file: Path, roots: Sequence[Path]) -> Iterator[Path]:
    for level, name in _imports(file.read_bytes()):
        for root in file.parents[level - 1 : level] if level else roots:
            yield from _module_files(root, name.strip(".").split("."))


@cache
def _imports(source: bytes) -> list[tuple[int, str]]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # running it will say so
        return []
    names: list[tuple[int, str]] = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                names += [(0, alias.name) for alias in aliases]
            case ast.ImportFrom(module=module, names=aliases, level=level):
                names += [(level, f"{module or ''}.{alias.name}") for alias in aliases]
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__")
                | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str() as name), *_],
            ):
                names.append((0, name))
    return names


def _module_files(folder: Path, parts: Sequence[str]) -> Iterator[Path]:
    for part in parts:
        if not part.isidentifier():
            return
        candidates = [folder / f"{part}.py", folder / part / "__init__.py"]
        yield from filter(Path.is_file, candidates)
        for pattern in _COMPILED_MODULES:
            yield from sorted(folder.glob(pattern.format(part)))
        if not (folder := folder / part).is_dir():
            return


def _classes(words: Sequence[str], directory: Path) -> list[Path]:
    options = ("-cp", "-classpath", "--class-path")
    paths = [word for option, word in pairwise(words) if option in options]
    if "-jar" in words:
        return []
    entries = [directory / entry for entry in ":".join(paths).split(":")]
    jars = [jar for entry in entries if entry.name == "*" for jar in entry.parent.glob("*.jar")]
    return sorted(jars + [file for entry in entries for file in entry.glob("**/*.class")])


def _wrapper_text(file: Path) -> str:
    if file.stat().st_size > _MAX_SCRIPT_BYTES:
        return ""
    content = file.read_bytes()
    is_script = content.startswith(b"#!") or file.suffix in (".sh", ".bash")
    return content.decode(errors="replace") if is_script else ""


def _code_named_in(text: str, folders: Sequence[Path]) -> Iterator[Path]:
    """Programs and scripts only: any other file that a wrapper names may be one that it writes."""
    for word in dict.fromkeys(_PATH_LIKE.findall(text)):
        for path in (folder / word for folder in folders):
            if _is_file(path) and (path.suffix.lower() in _CODE_SUFFIXES or _is_program(path)):
                yield path.resolve()


def _is_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a word too long to be a name
        return False
