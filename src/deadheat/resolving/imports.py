"""What a Python file imports and names, read from its text without running it."""

import ast
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

_COMPILED_MODULES = ("{}.so", "{}.*.so")


class Outline(NamedTuple):
    """Each import is its number of leading dots and its name. Docstrings are not in `strings`."""

    imports: list[tuple[int, str]]
    strings: list[str]


def imported_files(file: Path, roots: Sequence[Path]) -> Iterator[Path]:
    for level, name in outline(file.read_bytes()).imports:
        for root in file.parents[level - 1 : level] if level else roots:
            yield from module_files(root, name.strip(".").split("."))


def own_code(file: Path) -> list[Path]:
    """One of deadheat's modules and what it imports from its own layer."""
    package = Path(__file__).parents[1]
    layer = package / file.relative_to(package).parts[0]
    files = [file]
    for each in files:  # grows
        for path in imported_files(each, [package.parent]):
            if path.is_relative_to(layer) and path.name != "__init__.py" and path not in files:
                files.append(path)
    return files


def module_files(folder: Path, parts: Sequence[str]) -> Iterator[Path]:
    for part in parts:
        if not part.isidentifier():
            return
        yield from filter(Path.is_file, [folder / f"{part}.py", folder / part / "__init__.py"])
        for pattern in _COMPILED_MODULES:
            yield from sorted(folder.glob(pattern.format(part)))
        if not (folder := folder / part).is_dir():
            return


@cache
def outline(source: bytes) -> Outline:
    found = Outline([], [])
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # running it will say so
        return found
    docstrings = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                found.imports.extend((0, alias.name) for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                found.imports.extend((level, f"{module or ''}.{alias.name}") for alias in aliases)
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__")
                | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str() as name), *_],
            ):
                found.imports.append((0, name))
            case ast.Expr(value=ast.Constant() as constant):
                docstrings.add(constant)
            case ast.Constant(value=str() as text) if node not in docstrings:
                found.strings.append(text)
    return found
