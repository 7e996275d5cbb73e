import sys

from deadheat.experiment.workflow import PATTERNS

JOB = (
    "{params.python:q} -P -m deadheat.experiment.job {params.stage} {params.spec:q} {threads}"
    " 2>&1 | tee {log:q}"
)


wildcard_constraints:
    experiment="[^/]+",
    digest="[0-9a-f]+",


def output_of(stage):
    return str(PATTERNS.output(stage, "{digest}"))


def log_of(stage):
    return str(PATTERNS.root / "logs" / f"{stage}-{{digest}}.log")


def job_of(stage):
    spec = str(PATTERNS.spec(stage, "{digest}"))
    return {"python": sys.executable, "stage": stage, "spec": spec}


def needs_of(stage):
    """Digests say what is stale, so dates do not."""
    return lambda wildcards: ancient(wiring.needs(output_of(stage).format_map(wildcards)))


def threads_of(stage):
    return lambda wildcards: wiring.threads(output_of(stage).format_map(wildcards))
