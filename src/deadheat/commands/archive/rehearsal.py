"""What a referee's `deadheat run` will find, tried on the archive's files before they are zipped.

It runs in a process and a folder of its own, and there writes the report from the packed runs.
"""

import sys
from pathlib import Path

from deadheat.commands.archive.runs import cached_jobs, receipt_for
from deadheat.core.errors import DeadheatError
from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_experiment
from deadheat.running.cores import usable_cores
from deadheat.stages.job import do
from deadheat.store.layout import read_json
from deadheat.store.receipts import receipt_holds


def rehearse(file: Path) -> str:
    """Check that every receipt holds, do the job that publishes, and give its output."""
    plan = Plan(load_experiment(file))
    for job in cached_jobs(plan):
        if not receipt_holds(job.output, plan.layout):
            raise DeadheatError(f"the job `{job.stage}` {job.spec.subject} would be done again.")
    do(last := plan.report or plan.choices, threads=usable_cores())
    if last is plan.choices:
        states = read_json(last.output).items()
        last.output.write_bytes(receipt_for({name: sha256 for name, (_, sha256) in states}))
    return str(last.output)


if __name__ == "__main__":
    try:
        print(rehearse(Path(sys.argv[1])))
    except (DeadheatError, OSError) as error:
        sys.exit(str(error))
