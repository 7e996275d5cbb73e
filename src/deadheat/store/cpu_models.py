"""The CPU model of each node that has been used, and the one that rival tunings must all have."""

from collections.abc import Collection

from deadheat.core.files import locked
from deadheat.store.layout import Layout, read_cached, write_json


class CpuModels:
    """The record of CPU models: `of_node` by a node's name, `of_rivals` by a `TuneSpec.rivals`."""

    of_node: dict[str, str]
    of_rivals: dict[str, str]

    def __init__(self, layout: Layout) -> None:
        self._path = layout.cpu_models / "models.json"
        self._read()

    def claim(self, rivals: str, node: str, model: str) -> str:
        """Gives the model that these rivals have. The first of them to start decides it."""
        with locked(self._path.with_suffix(".lock")):
            self._read()
            self.of_node[node] = model
            self.of_rivals.setdefault(rivals, model)
            self._write()
        return self.of_rivals[rivals]

    def release(self, rivals: Collection[str]) -> None:
        with locked(self._path.with_suffix(".lock")):
            self._read()
            self.of_rivals = {k: model for k, model in self.of_rivals.items() if k not in rivals}
            self._write()

    def _read(self) -> None:
        self.of_node, self.of_rivals = read_cached(self._path) or ({}, {})

    def _write(self) -> None:
        write_json(self._path, [self.of_node, self.of_rivals])
