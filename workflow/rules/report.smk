rule report:
    """The page, the tables for reading, and the ranking that a run ends with."""
    input:
        rules.gather.output,
        rules.tables.output,
        rules.refit.output,
    output:
        report(plan.staged("report.html"), category="Report"),
        [plan.staged(table) for table in readable_paths(plan.study)],
        plan.staged(CLOSING),
    log:
        plan.log("report"),
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.from_tables(),
    shell:
        "{params.start} report {log:q} <<< {params.task:q}"
