"""Advice that names an option can be typed or pasted as it stands."""

import argparse
import shlex

import pytest
import yaml

from fewfit.cli.flags import add_column_flags
from fewfit.remedies import option, worded


@pytest.mark.parametrize("name", ["age", "monthly bill", 'a,"b"', "$(x)`y`", "-99", "no", "é\\"])
def test_a_flag_and_a_key_both_name_that_column(name):
    parser = argparse.ArgumentParser()
    add_column_flags(parser)
    both = [option("drop", name, "other"), option("group", name)]
    flags = parser.parse_args(shlex.split(worded(" ".join(both), "flags")))
    keys = yaml.load(worded("\n".join(both), "keys"), yaml.BaseLoader)
    assert (flags.drop, flags.group) == (keys["drop"], keys["group"]) == ([name, "other"], name)


def test_plain_names_stay_plain():
    advice = f"Add {option('drop', 'refund')}."
    assert worded(advice, "flags") == "Add --drop refund."
    assert worded(advice, "keys") == "Add drop: [refund]."
