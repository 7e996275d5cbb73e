import sys

from deadheat.workflow.wiring import PATTERNS

# Jobs use Snakemake's own interpreter, so they run the code that planned them.
JOB = "{params.python:q} -Pm deadheat.stages.launcher {params.spec:q} {threads} $PPID 2>&1 | tee -a {log:q}"
DRAWING_THREADS = 8


def target(stage):
    return lambda wildcards: wiring.target(stage)


def output_of(stage):
    return str(PATTERNS.job_file(stage, "{job}", "done"))


def log_of(stage):
    return str(PATTERNS.log(stage, "{job}"))


def job_of(stage):
    return {"python": sys.executable, "spec": str(PATTERNS.job_file(stage, "{job}", "spec"))}


def needs_of(stage):
    """Keys say what is stale, so dates do not."""
    return lambda wildcards: ancient(wiring.needs(output_of(stage).format_map(wildcards)))


def threads_of(stage):
    return lambda wildcards, rulename: wiring.threads(
        output_of(stage).format_map(wildcards), rulename
    )


def resources_of(stage):
    def asking(amount):
        return lambda wildcards, rulename, threads, attempt: amount(
            output_of(stage).format_map(wildcards), rulename, threads, attempt
        )

    if workflow.remote_exec:  # the scheduler has been told already
        return {}
    return {"runtime": asking(wiring.minutes), "mem_mb": asking(wiring.megabytes)}
