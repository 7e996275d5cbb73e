rule statistics:
    """Compare the algorithms."""
    input:
        needs_of("statistics"),
    output:
        output_of("statistics"),
    log:
        log_of("statistics"),
    params:
        **job_of("statistics"),
    shell:
        JOB


rule report:
    """Write the report, its figures and its tables."""
    localrule: True
    input:
        ancient(wiring.needs(wiring.published[0])),
    output:
        wiring.published,
    log:
        str(Path(wiring.published[0]).parent / "logs" / "report.log"),
    params:
        python=sys.executable,
        stage="report",
        spec=wiring.spec(wiring.published[0]),
    shell:
        JOB
