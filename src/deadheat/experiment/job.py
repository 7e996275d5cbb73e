"""What each rule runs: `python -m deadheat.experiment.job STAGE SPEC THREADS`."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.running import processes
from deadheat.running.pool import ONE_THREAD


def main(stage: str, spec_file: str, threads: str) -> None:
    os.environ.update(ONE_THREAD)  # also keeps a tuner's arithmetic the same on any number of cores
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    spec = pickle.loads(Path(spec_file).read_bytes())
    try:
        import_module(f"deadheat.experiment.stages.{stage}").run(spec, int(threads))
    except KeyboardInterrupt:
        sys.exit(130)
    except (DeadheatError, OSError) as error:
        with suppress(OSError):  # the disk may be full
            spec.layout.last_error.write_text(str(error), errors="replace")
        sys.exit(str(error))
    finally:
        processes.end_children()


if __name__ == "__main__":
    main(*sys.argv[1:])
