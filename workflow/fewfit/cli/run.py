"""`fewfit run`."""

from argparse import Namespace

from fewfit.api.study_keys import study_keys
from fewfit.cli.flags import comma_list
from fewfit.cli.output import show
from fewfit.errors import InputError
from fewfit.launch.start import start
from fewfit.notes import heard_by


def run(options: Namespace) -> None:
    if options.data is None and options.configfile is None:
        raise InputError("name a table, as in `fewfit run churn.csv --target Churn`.")
    if options.sizes and options.sizes[:1].isdecimal():
        options.sizes = comma_list(options.sizes)
    keys, has_table = study_keys(options.data, vars(options), "flags"), options.data is not None
    with heard_by(show):
        print(start(options.configfile, keys, has_table, options.cores, options.for_snakemake))
