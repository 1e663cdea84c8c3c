"""`fewfit run`."""

from argparse import Namespace

from fewfit.api.job_keys import table_of_job
from fewfit.api.study_keys import study_keys
from fewfit.cli.flags import comma_list
from fewfit.cli.output import show
from fewfit.errors import InputError
from fewfit.launch.start import start
from fewfit.notes import heard_by


def run(options: Namespace) -> None:
    if options.configfile is None and (data := options.data or table_of_job(options.labels)):
        options.data = data
    elif options.configfile is None:
        raise InputError("name a table, as in `fewfit run churn.csv --target Churn`.")
    if options.sizes and options.sizes[:1].isdecimal():
        options.sizes = comma_list(options.sizes)
    with heard_by(show):
        keys, has_table = study_keys(options.data, vars(options), "flags"), options.data is not None
        print(start(options.configfile, keys, has_table, options.cores, options.for_snakemake))
