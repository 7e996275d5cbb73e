# One experiment: instances -> split -> tune -> test -> statistics -> report.
# `snakemake` runs config/config.yaml, and `snakemake --configfile X.yaml` runs X.
# The target `pilot` does the same on training instances alone.

from deadheat.workflow.wiring import refuse_target, wire

wiring = wire(workflow, default_file=Path(workflow.basedir) / "config" / "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/instances.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        target("report"),


rule instances:
    input:
        target("instances"),


rule split:
    input:
        target("split"),


rule tune:
    input:
        target("tune"),


rule test:
    input:
        target("test"),


rule pilot:
    input:
        target("report"),


rule unknown_target:
    input:
        lambda wildcards: refuse_target(wildcards.word),
    output:
        "{word,[^/]+}",


onstart:
    wiring.start()


onsuccess:
    wiring.succeed()


onerror:
    wiring.fail()
