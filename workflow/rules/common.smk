import sys

from deadheat.workflow.wiring import PATTERNS

# Snakemake itself runs in this environment, and jobs use its interpreter.
ENVIRONMENT = "../../environment.yml"
JOB = "{params.python:q} -Pm deadheat.stages.job {params.spec:q} {threads} $PPID 2>&1 | tee {log:q}"


wildcard_constraints:
    experiment="[^/]+",
    digest="[0-9a-f]+",


def target(stage):
    return lambda wildcards: wiring.target(stage)


def output_of(stage):
    return str(PATTERNS.output(stage, "{digest}"))


def log_of(stage):
    return str(PATTERNS.root / "logs" / f"{stage}-{{digest}}.log")


def job_of(stage):
    return {"python": sys.executable, "spec": str(PATTERNS.spec(stage, "{digest}"))}


def needs_of(stage):
    """Digests say what is stale, so dates do not."""
    return lambda wildcards: ancient(wiring.needs(output_of(stage).format_map(wildcards)))


def threads_of(stage):
    return lambda wildcards: wiring.threads(output_of(stage).format_map(wildcards))


def resources_of(stage):
    def asking(amount):
        return lambda wildcards, threads, attempt: amount(
            output_of(stage).format_map(wildcards), threads, attempt
        )

    if workflow.remote_exec:  # the scheduler has been told already
        return {}
    return {"runtime": asking(wiring.minutes), "mem_mb": asking(wiring.megabytes)}
