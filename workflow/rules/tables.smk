rule gather:
    """Gather the scores, and record what they came from."""
    input:
        scores=lambda wildcards: plan.score_files(checkpoints.list_batches),
        data=ALL_DATA,
        splits=ALL_SPLITS,
    output:
        scores=plan.staged("tables/scores.parquet"),
        record=plan.staged("tables/run.json"),
    log:
        plan.log("gather"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=plan.gather_task,
    shell:
        "{params.start} gather {log:q} <<< {params.task:q}"


rule tables:
    """Curves, ALC, ranks, tests, advice and the forecast."""
    input:
        rules.gather.output,
    output:
        report(plan.tables("datasets", "alc", "summary", "best"), category="Tables"),
        plan.tables("curves", "comparisons", "friedman", "qualities", "findings"),
        plan.tables("forecast", "labels_needed", "switches", "savings"),
    log:
        plan.log("tables"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=plan.results_task(),
    shell:
        "{params.start} tables {log:q} <<< {params.task:q}"


rule refit:
    """The leaders' confusions, ROC curves, training and whole-table scores, and importances."""
    input:
        tables=rules.tables.output,
        record=rules.gather.output.record,
        data=ALL_DATA,
        splits=ALL_SPLITS,
    output:
        plan.tables("confusion", "roc", "overfitting", "estimates", "importance"),
    log:
        plan.log("refit"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_mb(times_input=12),
        runtime=minutes,
    params:
        start=invocation.command,
        task=plan.refit_task,
    shell:
        "{params.start} refit {log:q} <<< {params.task:q}"
