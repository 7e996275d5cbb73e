"""Finding the current version of a user's code, from the files that the experiment file names."""

import os
from collections.abc import Sequence
from pathlib import Path

from deadheat.core.plugins import Plugin
from deadheat.experiment.code import Code, DeclaredFile
from deadheat.store.archived_code import archived_version
from deadheat.store.code_versions import current_version
from deadheat.store.layout import Layout
from deadheat.store.stand_ins import original_sha256


def declare(path: Path, on_path: bool = False) -> DeclaredFile:
    return DeclaredFile(os.path.normpath(path), original_sha256(path), on_path)


def code_of_plugin(
    plugin: Plugin, layout: Layout, settings: object = None, sources: Sequence[DeclaredFile] = ()
) -> Code:
    """A plugin's version. A pickled object counts by its file's name, since its bytes vary."""
    own = [] if plugin.is_object else [declare(plugin.path)]
    known = identity_of(plugin), plugin.folder, settings, [*own, *sources], layout
    archived = archived_version(*known)
    return archived if archived and archived.obstacle else current_version(*known)


def identity_of(plugin: Plugin) -> tuple[str, str]:
    return os.path.relpath(plugin.path, plugin.folder), plugin.name
