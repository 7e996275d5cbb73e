"""Doing one job in this process: its stage, its log and its receipt."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from deadheat.core.errors import DeadheatError
from deadheat.running import processes
from deadheat.running.spawning import thread_limits

if TYPE_CHECKING:  # numpy, which a spec may bring, must load after the threads are limited
    from deadheat.planning.specs import Job


class UnlikeNode(Exception):
    """A tuning has landed on another CPU model than its rivals have."""


def main(spec_file: str, threads: int, masters: list[int]) -> None:
    """It ends when one of the processes `masters` does."""
    os.environ.update(thread_limits(1))  # a tuner's arithmetic is then the same on any machine size
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_end_with, args=(masters,), daemon=True).start()
    job = pickle.loads(Path(spec_file).read_bytes())
    try:
        do(job, threads)
    except KeyboardInterrupt:
        sys.exit(130)
    except UnlikeNode as news:
        job.file("unlike").write_text(str(news))
        _log(job, f"turned back: {news}")
        sys.exit(1)
    except (DeadheatError, OSError) as error:
        try:
            job.spec.layout.last_error.write_text(str(error), errors="replace")
            _log(job, f"stopped: {error}")
        except OSError:  # the disk is full
            sys.exit(str(error))
        sys.exit(1)
    finally:
        processes.end_children()


def do(job: "Job", threads: int) -> None:
    from deadheat.store.receipts import write_receipt

    _log(job, f"began on {os.uname().nodename}, with {threads} cores")
    if job.is_remote and job.rivals:
        _check_cpu_model(job)
    files = import_module(f"deadheat.stages.{job.stage}").run(job, threads)
    if job.stage != "report":  # whose output is its stamp
        write_receipt(job.output, files, job.spec.layout)
    _log(job, "done")


def _check_cpu_model(job: "Job") -> None:
    from deadheat.stages.runner import cpu_model
    from deadheat.store.cpu_models import CpuModels

    node = os.environ.get("SLURMD_NODENAME") or os.uname().nodename
    if (wanted := CpuModels(job.spec.layout).claim(job.rivals, node, cpu_model())) != cpu_model():
        raise UnlikeNode(
            f"{job.subject} landed on {node}, which has {cpu_model()}, but that repeat of all "
            f"algorithms is tuned on {wanted}."
        )


def _log(job: "Job", news: str) -> None:
    """Into the job's log alone. What goes to stdout shows on the terminal too."""
    path = job.spec.layout.log(job.stage, job.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", errors="replace") as log:
        print(time.strftime("%F %T"), job.stage, job.subject, news, file=log)


def _end_with(masters: list[int]) -> None:
    """A killed Snakemake leaves its jobs running, and their solvers with them."""
    with suppress(psutil.NoSuchProcess):
        watched = list(map(psutil.Process, masters))
        while all(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in watched):
            time.sleep(0.2)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
