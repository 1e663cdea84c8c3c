# Snakemake removes a job's outputs before it starts. So the stages write under cache/staged, and the
# results themselves are no output of the job that replaces them.


rule publish:
    """Replace the tables, the figures and the page, all at once."""
    input:
        [plan.staged(path) for path in result_paths(plan.study)],
    output:
        plan.published,
    log:
        plan.log("publish"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        start=invocation.command,
        task=tasks.publish,
    shell:
        "{params.start} publish {log:q} <<< {params.task:q}"


rule deliver:
    """Let a result be asked for by its path. `publish` has put it there."""
    input:
        plan.published,
        outdated_mark(plan),
    output:
        update(plan.path("{result}")),
    log:
        plan.log("deliver/{result}"),
    wildcard_constraints:
        result="|".join(map(re.escape, result_paths(plan.study))),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "test -f {output:q} 2> {log:q}"
