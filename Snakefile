# One experiment: instances -> split -> tune -> test -> statistics -> report.
# `snakemake` runs config/config.yaml, and `snakemake --configfile X.yaml` runs X.
# As a module, it runs its `config`. The target `pilot` runs on training instances alone.

from deadheat.workflow.wiring import wire

wiring = wire(workflow, config, default_file=Path(workflow.basedir) / "config" / "config.yaml")


include: "workflow/rules/common.smk"


rule all:
    input:
        target("all"),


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
        target("pilot"),


include: "workflow/rules/instances.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/report.smk"
