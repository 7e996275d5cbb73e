"""One experiment: instances -> split -> tune -> test -> statistics -> report.

`snakemake` runs config/config.yaml, and `snakemake --configfile X.yaml` runs X.
"""

from deadheat.experiment.workflow import Wiring

wiring = Wiring(workflow, default_file=Path(workflow.basedir) / "config" / "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/instances.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    localrule: True
    input:
        wiring.published,


rule instances:
    localrule: True
    input:
        wiring.target("instances"),


rule split:
    localrule: True
    input:
        wiring.target("split"),


rule tune:
    localrule: True
    input:
        wiring.target("tune"),


onstart:
    wiring.start()


onsuccess:
    wiring.succeed()


onerror:
    wiring.fail()
