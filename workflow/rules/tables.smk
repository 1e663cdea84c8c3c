rule gather:
    """Gather the scores, and record what they came from."""
    input:
        scores=lambda wildcards: needs.to_gather(checkpoints.list_batches),
        data=leading_on(TABLES_AND_SPLITS),
        sources=lambda wildcards: leading_on(needs.made_on_the_way()),
    output:
        scores=plan.staged("tables/scores.parquet"),
        record=plan.staged("tables/run.json"),
        periods=plan.tables(*stream_tables(plan.study)),
    log:
        plan.log("gather"),
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.gather,
    shell:
        "{params.start} gather {log:q} <<< {params.task:q}"


rule tables:
    """Curves, ALC, ranks, tests, advice and the forecast."""
    input:
        rules.gather.output,
    output:
        report(plan.tables("datasets", "alc", "summary", "best"), category="Tables"),
        plan.tables("curves", "comparisons", "friedman", "qualities", "findings"),
        plan.tables("found"),
        plan.tables("forecast", "labels_needed", "switches", "savings"),
    log:
        plan.log("tables"),
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.from_tables(),
    shell:
        "{params.start} tables {log:q} <<< {params.task:q}"


rule refit_ahead:
    """The work of `refit` for the leaders of a few data sets, once those are trained."""
    input:
        to_refit_ahead,
    output:
        plan.refitted("{part}"),
    log:
        plan.log("refit_ahead_{part}"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_mb(times_input=12),
        runtime=minutes,
    params:
        start=invocation.command,
        task=tasks.refit_ahead,
    shell:
        "{params.start} refit_ahead {log:q} <<< {params.task:q}"


rule refit:
    """The leaders' confusions, ROC curves, training and whole-table scores, and importances."""
    input:
        tables=rules.tables.output,
        record=rules.gather.output.record,
        ahead=needs.refitted_ahead,
        data=leading_on(TABLES_AND_SPLITS),
    output:
        plan.tables("confusion", "roc", "overfitting", "estimates", "familiar", "importance"),
        plan.tables("wrong_labels", "effects"),
    log:
        plan.log("refit"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_mb(times_input=12),
        runtime=minutes,
    params:
        start=invocation.command,
        task=tasks.refit,
    shell:
        "{params.start} refit {log:q} <<< {params.task:q}"
