"""Draining a solver's output while keeping only its end."""

import os
import sys

TAIL_BYTES = 2000


class Output:
    """The end of a run's output. With `echo`, everything is also shown as it comes."""

    def __init__(self, echo: bool) -> None:
        self.echo = echo
        self._tail = b""

    def read(self, descriptor: int) -> bytes:
        try:
            chunk = os.read(descriptor, 65536)
        except BlockingIOError:
            return b""
        self._tail = (self._tail + chunk[-TAIL_BYTES:])[-TAIL_BYTES:]
        if self.echo:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
        return chunk

    def clear(self) -> None:
        self._tail = b""

    def drain(self, descriptor: int) -> None:
        while self.read(descriptor):
            pass

    @property
    def tail(self) -> str:
        text = self._tail.decode(errors="replace").replace("\r\n", "\n")
        return "".join(c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text).strip()


def output_pipe() -> tuple[int, int]:
    ours, theirs = os.pipe()
    os.set_blocking(ours, False)
    return ours, theirs
