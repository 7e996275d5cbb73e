# One experiment: instances -> split -> tune -> test -> statistics -> report.
# `snakemake` runs config/config.yaml, and `snakemake --configfile X.yaml` runs X.

from deadheat.experiment.workflow import wire

wiring = wire(workflow, default_file=Path(workflow.basedir) / "config" / "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/instances.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        wiring.published,


rule instances:
    input:
        wiring.target("instances"),


rule split:
    input:
        wiring.target("split"),


rule tune:
    input:
        wiring.target("tune"),


rule test:
    input:
        wiring.target("test"),


onstart:
    wiring.start()


onsuccess:
    wiring.succeed()


onerror:
    wiring.fail()
