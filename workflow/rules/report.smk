rule choices:
    """Write the tuned configurations, with no test."""
    input:
        needs_of("choices"),
    output:
        output_of("choices"),
    log:
        log_of("choices"),
    wildcard_constraints:
        **wiring.constraints,
    localrule: True
    params:
        **job_of("choices"),
    shell:
        JOB


rule statistics:
    """Compare the algorithms."""
    input:
        needs_of("statistics"),
    output:
        output_of("statistics"),
    log:
        log_of("statistics"),
    wildcard_constraints:
        **wiring.constraints,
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
    threads: DRAWING_THREADS
    params:
        python=sys.executable,
        spec=wiring.report.spec,
    shell:
        JOB


rule pilot_report:
    """The same for a pilot."""
    input:
        lambda wildcards: ancient(wiring.needs(wiring.pilot_report.files[0])),
    output:
        wiring.pilot_report.files,
    log:
        wiring.pilot_report.log,
    localrule: True
    threads: DRAWING_THREADS
    params:
        python=sys.executable,
        spec=wiring.pilot_report.spec,
    shell:
        JOB
