"""Writing an archive: it appears whole and checked, or not at all."""

import tempfile
import zipfile
from pathlib import Path

from deadheat.commands.archive.comparison import stage_comparison
from deadheat.commands.archive.contents import Options
from deadheat.commands.archive.experiment import stage_experiment
from deadheat.commands.archive.staging import COMMENT, Staged, check_members, write_zip
from deadheat.core.errors import DeadheatError
from deadheat.core.files import replacing


def write_archive(source: Path, out: Path, options: Options) -> Staged:
    """Write the archive of an experiment file, or of the folder of a report from logs."""
    _check_target(out)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".archiving-") as temporary:
        # So deep that no `..` leads from the rehearsal to the author's own files.
        stage = Path(temporary).resolve().joinpath(*"_" * len(source.resolve().parts))
        stage.mkdir(parents=True)
        staged = (stage_comparison if source.is_dir() else stage_experiment)(source, stage, options)
        readme = stage / "README.md"
        readme = readme.with_stem("README-deadheat") if readme.exists() else readme
        readme.write_text(staged.readme, encoding="utf-8")
        members = [readme, *staged.members]
        if not options.keep_paths:
            check_members(members, stage, staged.author)
        with replacing(out) as path:
            write_zip(members, stage, staged.name, path)
    return staged


def _check_target(out: Path) -> None:
    if out.suffix.lower() != ".zip":
        raise DeadheatError(
            f"{out}: an archive's name ends in .zip. Try {out.stem or 'paper'}.zip."
        )
    if not out.parent.is_dir():
        raise DeadheatError(f"{out}: there is no folder {out.parent}. Create it.")
    if out.exists() and not _is_archive(out):
        raise DeadheatError(
            f"{out} exists, and deadheat did not write it. Move it, or choose another name."
        )


def _is_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as packed:
            return packed.comment == COMMENT
    except (OSError, zipfile.BadZipFile):
        return False
