rule generate_instances:
    """Draw a class's training or test instances."""
    input:
        needs_of("instances"),
    output:
        output_of("instances"),
    log:
        log_of("instances"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("instances"),
    params:
        **job_of("instances"),
    shell:
        JOB


rule check_split:
    """Make sure that no test instance is, or ever was, a training instance."""
    input:
        needs_of("split"),
    output:
        output_of("split"),
    log:
        log_of("split"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **job_of("split"),
    shell:
        JOB
