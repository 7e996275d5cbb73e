"""The space in a file, whose ending tells its format."""

from pathlib import Path

from deadheat.formats.irace.parameters import read_parameters
from deadheat.formats.spaces.builder import SpaceWithDefaults
from deadheat.formats.spaces.config_space import read_config_space
from deadheat.formats.spaces.pcs import read_pcs


def read_space(path: Path) -> SpaceWithDefaults:
    ending = path.suffix.lower()
    if ending in (".pcs", ".pcs_new"):
        return read_pcs(path)
    if ending in (".json", ".yaml", ".yml"):
        return read_config_space(path)
    return SpaceWithDefaults(read_parameters(path), {})
