"""Snakemake, with a job server beside it: `python -m deadheat.workflow.main ARGUMENTS`."""

import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from deadheat.stages.launcher import address_of


@contextmanager
def job_server() -> Iterator[None]:
    """If its address is taken, jobs start by themselves."""
    snakemake = os.getpid()
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address_of(snakemake))
        except OSError:
            server = 0
        else:
            listener.listen(socket.SOMAXCONN)
            if not (server := os.fork()):
                from deadheat.stages.server import serve

                serve(listener, snakemake)
    try:
        yield
    finally:
        if server and os.getpid() == snakemake:
            os.kill(server, signal.SIGKILL)
            os.waitpid(server, 0)


def main() -> None:
    gc.disable()  # imports make little garbage, and looking for it takes a fifth of their time
    with job_server():
        from snakemake.cli import main as snakemake

        gc.freeze()
        gc.enable()
        sys.argv[0] = "snakemake"
        try:
            snakemake()
        finally:  # its scheduler leaves timers behind, for which Python would wait a second
            for thread in threading.enumerate():
                if isinstance(thread, threading.Timer):
                    thread.cancel()


if __name__ == "__main__":
    main()
