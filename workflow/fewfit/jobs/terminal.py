"""The standard error that a job was started with. The runner then sends its own to the log."""

import os

TERMINAL = os.dup(2)
