"""Finding the current version of a user's code, from the files that the experiment file names."""

import os
from collections.abc import Sequence
from pathlib import Path

from deadheat.core.files import sha256_of
from deadheat.core.plugins import Plugin
from deadheat.experiment.code import Code, DeclaredFile
from deadheat.store.code_versions import current_version
from deadheat.store.layout import Layout


def declare(path: Path, on_path: bool = False) -> DeclaredFile:
    return DeclaredFile(os.path.normpath(path), sha256_of(path), on_path)


def code_of_plugin(
    plugin: Plugin, layout: Layout, settings: object = None, sources: Sequence[DeclaredFile] = ()
) -> Code:
    """A pickled object's file is named by what it means, whereas its bytes vary."""
    identity = os.path.relpath(plugin.path, plugin.folder), plugin.name
    own = [] if plugin.is_object else [declare(plugin.path)]
    return current_version(identity, plugin.folder, settings, [*own, *sources], layout)
