"""`fewfit evaluate`."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from fewfit.api.model import load
from fewfit.cli.flags import given, is_forced
from fewfit.files import write_text
from fewfit.ownership import own_output
from fewfit.progress import out_of_the_way, working


@working("Evaluating")
def evaluate(options: Namespace) -> None:
    out, inputs = options.out and Path(options.out), [options.data, options.model]
    with own_output("evaluations", out, inputs, is_forced(options)) if out else nullcontext():
        model = load(options.model, options.trust, options.text_model)
        found = model.evaluate(options.data, **given(options, ["accuracy", "sheet", "encoding"]))
        text = found.text("flags")
        with out_of_the_way():
            print(text)
        if out:
            write_text(out, found.scores.to_csv(index=False, lineterminator="\n"))
