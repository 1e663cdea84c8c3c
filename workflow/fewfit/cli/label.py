"""`fewfit label`."""

import os
import sys
import threading
import webbrowser
from argparse import Namespace
from pathlib import Path

from fewfit.app.access import Access
from fewfit.app.server import listen, serve
from fewfit.app.workplace import Workplace
from fewfit.cli.flags import given
from fewfit.cli.output import tell
from fewfit.datasets.rounds.names import FOLDER
from fewfit.labelling import settings
from fewfit.specs import COLUMN_KEYS

UNENCRYPTED = (
    "Note: other machines can reach this, and nothing on the way is encrypted. Use it only on a "
    "network that you trust."
)


def label(options: Namespace) -> None:
    keys = given(options, [*COLUMN_KEYS, *settings.KEYS])
    folder = Path(keys.pop("labels", None) or FOLDER).expanduser()
    access = Access(folder, options.host)

    def ready(address: str) -> None:
        print(address, flush=True)
        tell(
            "Label in your browser at that address, which is for you alone. Each label is saved "
            f"in {folder} at once. Ctrl-C stops.",
            UNENCRYPTED * (not access.is_local),
        )
        if not options.no_browser:  # some wait until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with listen(access, options.port) as listening:
        serve(Workplace(folder, options.data, keys), access, listening, ready)
    sys.stderr.flush()
    os._exit(0)  # a model that is still learning would hold up the end, or crash in it
