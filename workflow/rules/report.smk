rule statistics:
    """Compare the algorithms."""
    input:
        needs_of("statistics"),
    output:
        output_of("statistics"),
    log:
        log_of("statistics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("statistics"),
    params:
        **job_of("statistics"),
    shell:
        JOB


rule report:
    """Write the report, its figures and its tables."""
    input:
        lambda wildcards: ancient(wiring.needs(wiring.report.files[0])),
    output:
        wiring.report.files,
    log:
        wiring.report.log,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=sys.executable,
        spec=wiring.report.spec,
    shell:
        JOB


use rule report as pilot_report with:
    input:
        lambda wildcards: ancient(wiring.needs(wiring.pilot_report.files[0])),
    output:
        wiring.pilot_report.files,
    params:
        python=sys.executable,
        spec=wiring.pilot_report.spec,
