"""Running whole commands in a scratch folder, and measuring all the processes that they start."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

DEADHEAT = Path(sys.executable).with_name("deadheat")


class Spent(NamedTuple):
    """`total_mb` is the peak of all processes together, counting shared pages once."""

    seconds: float
    cpu_seconds: float
    largest_mb: float
    total_mb: float


@contextmanager
def scratch(files):
    with tempfile.TemporaryDirectory() as name:
        for path, text in files.items():
            Path(name, path).parent.mkdir(exist_ok=True)
            Path(name, path).write_text(text)
            if text.startswith("#!"):
                Path(name, path).chmod(0o755)
        yield Path(name)


def measure(words, folder, watch_memory=False, **environment):
    started, total = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            words, cwd=folder, stdout=log, stderr=log, env=os.environ | environment
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG if watch_memory else 0))[0]:
            with suppress(psutil.Error):
                head = psutil.Process(process.pid)
                tree = [head, *head.children(recursive=True)]
                total = max(total, sum(each.memory_full_info().pss for each in tree))
            time.sleep(0.5)
        _, process.returncode, usage = ended
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Spent(time.monotonic() - started, cpu_seconds, usage.ru_maxrss / 1024, total / 2**20)


def run(folder, *words, **options):
    return measure([DEADHEAT, "run", "experiment.yaml", *words], folder, **options)


def print_table(headings, rows):
    print("|", " | ".join(headings), "|\n| --- |" + " ---: |" * (len(headings) - 1))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()
