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
        ancient(wiring.needs(wiring.published[0])),
    output:
        wiring.published,
    log:
        str(Path(wiring.published[0]).parent / "logs" / "report.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=sys.executable,
        spec=wiring.report_spec,
    shell:
        JOB
