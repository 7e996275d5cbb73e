"""What each rule runs: `python -m deadheat.stages.job SPEC THREADS SNAKEMAKE_PID`."""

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


def main(spec_file: Path, threads: int, snakemake: int) -> None:
    os.environ.update(thread_limits(1))  # a tuner's arithmetic is then the same on any machine size
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_end_with, args=(snakemake,), daemon=True).start()
    job = pickle.loads(spec_file.read_bytes())
    try:
        do(job, threads)
    except KeyboardInterrupt:
        sys.exit(130)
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
    files = import_module(f"deadheat.stages.{job.stage}").run(job, threads)
    if job.stage != "report":  # whose output is its stamp
        write_receipt(job.output, files, job.spec.layout)
    _log(job, "done")


def _log(job: "Job", news: str) -> None:
    """Into the job's log alone. What goes to stdout shows on the terminal too."""
    path = job.spec.layout.log(job.stage, job.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", errors="replace") as log:
        print(time.strftime("%F %T"), job.stage, job.spec.subject, news, file=log)


def _end_with(snakemake: int) -> None:
    """A killed Snakemake leaves its jobs running, and their solvers with them."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(snakemake)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
