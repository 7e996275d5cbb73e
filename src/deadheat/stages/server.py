"""The job server: a process that imports all that jobs need while Snakemake starts, and then forks
for each job. Imports would otherwise be most of a small experiment's time."""

import gc
import json
import os
import pickle
import select
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from deadheat.running import processes
from deadheat.running.spawning import thread_limits
from deadheat.stages import job
from deadheat.stages.launcher import DECLINED, DONE, FAILED, peer_of

_MODULES = (
    *("deadheat.stages.tune", "deadheat.tuning.model_race", "deadheat.stages.test", "pandas"),
    *("deadheat.stages.statistics", "deadheat.tuning.importance.tables", "pyarrow.json"),
    *("pyarrow.parquet", "pyarrow.dataset", "matplotlib.figure", "deadheat.stages.report"),
    *("deadheat.report.write", "matplotlib.backends.backend_pdf", "fontTools.subset"),
)
"""In the order in which jobs come to need them."""


def serve(listener: socket.socket, snakemake: int) -> NoReturn:
    """Until Snakemake ends. A job that comes early waits for one import at most."""
    processes.die_with_parent()
    os.environ.update(thread_limits(1))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, _reap)
    waiting = list(_MODULES)
    while os.getppid() == snakemake:
        if not select.select([listener], [], [], 0 if waiting else None)[0]:
            import_module(waiting.pop(0))
            continue
        with listener.accept()[0] as connection:
            launcher, user = peer_of(connection)
            gc.freeze()
            if user == os.getuid() and not os.fork():
                listener.close()
                _do(connection, [snakemake, launcher])
    os._exit(0)


def _reap(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _do(connection: socket.socket, masters: list[int]) -> NoReturn:
    """In a fork, which takes the launcher's place: its descriptors, folder and environment."""
    answer = FAILED
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        gc.enable()
        for number, descriptor in enumerate(socket.recv_fds(connection, 1, 3)[1]):
            os.dup2(descriptor, number)
            os.close(descriptor)
        spec, threads, folder, environment = json.loads(connection.makefile("rb").readline())
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment | thread_limits(1))
        if pickle.loads(Path(spec).read_bytes()).imports_users_code:
            answer = DECLINED
        else:
            job.main(spec, threads, masters)
            answer = DONE
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            os.closerange(0, 3)  # the rule waits for its log's pipe to close
            connection.send(answer)
        os._exit(0)
