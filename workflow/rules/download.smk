rule download:
    """Fetch one file, checked. This stays on the login node, which has the network."""
    output:
        plan.download("{file}"),
    log:
        plan.path("logs/downloads/{file}.log"),
    priority: 5
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.download,
    shell:
        "{params.start} download {log:q} <<< {params.task:q}"
