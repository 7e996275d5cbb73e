"""Instances that have been read, kept so that a worker reads each only once."""

import pickle
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.errors import DeadheatError
from deadheat.running.contract import Request

CACHE_MB = 256
"""What a worker, and each solver's process, keeps of instances beside the one in use."""


class Packed(NamedTuple):
    """A pickled instance. Each unpacking is a fresh copy whose arrays are shared and read-only."""

    body: bytes
    arrays: list[bytes]

    def unpack(self) -> Any:
        return pickle.loads(self.body, buffers=self.arrays)

    @property
    def megabytes(self) -> float:
        return (len(self.body) + sum(map(len, self.arrays))) / 2**20


class Instances:
    """A cache of instances. When it is full, the one that has gone unused for longest leaves."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read = read
        self._cache: OrderedDict[str, tuple[Any, Packed]] = OrderedDict()
        self._megabytes = 0.0

    def unpacked(self, request: Request) -> Any:
        return self._find(request)[0]

    def packed(self, request: Request) -> Packed:
        return self._find(request)[1]

    def _find(self, request: Request) -> tuple[Any, Packed]:
        path = request.instance_key
        if path not in self._cache:
            while self._megabytes > CACHE_MB:
                self._megabytes -= self._cache.popitem(last=False)[1][1].megabytes
            packed = _pack(self._read(Path(path) if request.value is None else request.value), path)
            self._megabytes += packed.megabytes
            self._cache[path] = packed.unpack(), packed
        self._cache.move_to_end(path)
        return self._cache[path]


def _pack(instance: Any, path: str) -> Packed:
    arrays: list[pickle.PickleBuffer] = []
    try:
        body = pickle.dumps(instance, 5, buffer_callback=arrays.append)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise DeadheatError(
            f"{path}: the instance cannot be handed to a solver ({error}). "
            "Make `read` return plain data: arrays, numbers, lists, dicts or dataclasses."
        ) from None
    return Packed(body, [array.raw().tobytes() for array in arrays])
