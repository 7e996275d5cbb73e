"""Public instances, named by the address and the checksum of their archive."""

import glob
import logging
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

from deadheat.core.errors import DeadheatError
from deadheat.core.files import sha256_of
from deadheat.core.text import say
from deadheat.parsing.schema import ClassEntry
from deadheat.resolving.context import Folder


class NotFetched(DeadheatError):
    """A dry run cannot go on without instances that it may not fetch."""


def fetch_archive(entry: ClassEntry, home: Folder, dry_run: bool = False) -> None:
    """Unpack the class's archive where its paths point, unless they find files there already."""
    if not (entry.url or entry.sha256):
        return
    if entry.generator:
        raise DeadheatError("`url` and `sha256` do not go with a generator. Remove either.")
    url, sha256 = _source(entry)
    paths = _paths(entry)
    if not _missing(paths, home):
        return
    folder = _common_folder(paths, home)
    archive = folder.parent / (Path(urlsplit(url).path).name or sha256)
    if dry_run:
        would = f"unpack {archive}" if archive.exists() else f"fetch {url} and unpack it"
        raise NotFetched(
            f"a real run would first {would} in {folder}, and the jobs depend on those files. "
            "The target `instances` does only that."
        )
    if not archive.exists():
        _download(url, sha256, archive)
    elif (found := sha256_of(archive)) != sha256:
        raise DeadheatError(
            f"{archive} has the sha256 {found}, not {sha256}. Move it away, or correct `sha256`."
        )
    unpacked = _unpack(archive, folder)
    if missing := _missing(paths, home):
        held = ", ".join(unpacked[:3]) + (" and more" if unpacked[3:] else "")
        raise DeadheatError(
            f"{archive.name} has no file for {missing}. It is unpacked in {folder}, and holds "
            f"{held or 'nothing'}. Correct the path."
        )


def _source(entry: ClassEntry) -> tuple[str, str]:
    if not (entry.url and entry.sha256):
        raise DeadheatError("give both `url` and `sha256`, which `sha256sum ARCHIVE` prints.")
    if not re.match("(https?|ftp)://[^/]", entry.url):
        raise DeadheatError(f"url is {entry.url!r}, but it must start with https, http or ftp://.")
    if not re.fullmatch("[0-9a-fA-F]{64}", entry.sha256):
        raise DeadheatError(f"sha256 is {entry.sha256!r}, but it must be 64 hexadecimal digits.")
    return entry.url, entry.sha256.lower()


def _paths(entry: ClassEntry) -> list[str]:
    given = [
        [each] if isinstance(each, str) else each for each in (entry.files, entry.train, entry.test)
    ]
    if paths := [path for each in given if isinstance(each, list) for path in each]:
        return paths
    raise DeadheatError("say where the archive's files go, such as `files: data/mine/*.dat`.")


def _missing(paths: list[str], home: Folder) -> str | None:
    for path in paths:
        try:
            home.expand(path)
        except DeadheatError:
            return path
    return None


def _common_folder(paths: list[str], home: Folder) -> Path:
    def folder_of(written: str) -> Path:
        path = Path(written)
        parts = path.parent.parts if path.suffix else path.parts
        return home.locate(str(Path(*takewhile(lambda part: not glob.has_magic(part), parts))))

    folder = Path(os.path.commonpath([folder_of(path).resolve() for path in paths]))
    if home.path.is_relative_to(folder):
        raise DeadheatError("an archive needs a folder of its own, such as data/mine/*.dat.")
    return folder


def _download(url: str, sha256: str, archive: Path) -> None:
    import pooch  # slow to import, and needed once

    pooch.get_logger().setLevel(logging.WARNING)
    say(f"Fetching {url}")
    try:
        pooch.retrieve(url, f"sha256:{sha256}", archive.name, archive.parent)
    except OSError as error:
        answer = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the server answered {answer}" if answer else error.strerror or "no connection"
        raise DeadheatError(
            f"{url} cannot be fetched ({cause}). Download it elsewhere, and save it as {archive}."
        ) from None
    except ValueError:
        raise DeadheatError(
            f"what {url} sent does not have the sha256 {sha256}, so it was not kept. "
            f"Check both, or save the right archive as {archive}."
        ) from None


def _unpack(archive: Path, folder: Path) -> list[str]:
    """Unpack it, and name its files. A new folder appears whole, and no file is overwritten."""
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".unpacking-") as temporary:
        root = Path(temporary) / "content"
        root.mkdir()
        _extract(archive, root)
        tops = [path for path in root.glob("[!.]*") if path.name != "__MACOSX"]
        if len(tops) == 1 and tops[0].is_dir():
            root = tops[0]
        names = sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())
        if not folder.exists():
            root.rename(folder)
        for name in names:
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).rename(folder / name)
    return names


def _extract(archive: Path, root: Path) -> None:
    try:
        if tarfile.is_tarfile(archive):
            with tarfile.open(archive) as tar:
                tar.extractall(root, filter="data")
        elif zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, root, "zip")
        else:  # a single instance
            shutil.copy(archive, root)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise DeadheatError(
            f"{archive} cannot be unpacked ({error}). Unpack it yourself."
        ) from None
