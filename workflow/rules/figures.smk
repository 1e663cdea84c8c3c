# A job may have to import matplotlib, and reads the tables, so it takes several data sets.
FIGURE_JOBS = 1 if len(plan.datasets) < 6 else max(2, len(plan.datasets) // 15)

for part in range(FIGURE_JOBS):

    rule:
        """Draw a share of the figures."""
        name:
            f"figures_{part + 1}"
        input:
            rules.gather.output,
            rules.tables.output,
        output:
            [
                report(plan.staged(figure), category="Figures")
                for figure in figure_paths(plan.study, part, FIGURE_JOBS)
            ],
        log:
            plan.log(f"figures_{part + 1}"),
        localrule: True
        conda:
            ENVIRONMENT
        params:
            start=invocation.command,
            task=tasks.from_tables(part=part, parts=FIGURE_JOBS),
        shell:
            "{params.start} figures {log:q} <<< {params.task:q}"
