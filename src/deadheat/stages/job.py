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

import psutil

from deadheat.core.errors import DeadheatError
from deadheat.running import processes
from deadheat.running.pool import ONE_THREAD


def main(spec_file: Path, threads: int, snakemake: int) -> None:
    os.environ.update(ONE_THREAD)  # also keeps a tuner's arithmetic the same on any number of cores
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=_end_with, args=(snakemake,), daemon=True).start()
    spec, stage = pickle.loads(spec_file.read_bytes()), spec_file.stem.partition("-")[0]
    try:
        import_module(f"deadheat.stages.{stage}").run(spec, threads)
    except KeyboardInterrupt:
        sys.exit(130)
    except (DeadheatError, OSError) as error:
        try:
            spec.layout.last_error.write_text(str(error), errors="replace")
        except OSError:  # the disk is full
            sys.exit(str(error))
        sys.exit(1)
    finally:
        processes.end_children()


def _end_with(snakemake: int) -> None:
    """A killed Snakemake leaves its jobs running, and their solvers with them."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(snakemake)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
