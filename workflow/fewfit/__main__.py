import sys
from pathlib import Path

# `python -m` puts the working folder first, where a file named like a library would be run.
if not sys.flags.safe_path and Path(sys.path[0]) == Path.cwd():
    del sys.path[0]

from fewfit.cli import main

sys.exit(main())
