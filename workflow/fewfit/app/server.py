"""Listening, and serving until Ctrl-C."""

import logging
import socket
import sys
from collections.abc import Callable

import waitress

from fewfit.app.access import OWNER, Access
from fewfit.app.routes import LARGEST_REQUEST, make_app
from fewfit.app.workplace import Workplace
from fewfit.errors import InputError, cause_of
from fewfit.remedies import option

THREADS = 12
# The model learns in other threads. By default a request would wait 5 ms for each turn that it has.
SWITCH_INTERVAL = 0.0005


def listen(access: Access, port: int | None) -> socket.socket:
    """Without a port, on the last one if that is free, so that open pages go on."""
    family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
    for each in (access.port, 0) if port is None else (port,):
        try:
            listening = socket.create_server((access.host, each), family=family)
            access.port = listening.getsockname()[1]
            return listening
        except OSError as error:
            cause = cause_of(error).partition(" (")[0]
    raise InputError(
        f"cannot listen on {access.host}, port {port or 0}: {cause}. Name another {option('port')} "
        f"or {option('host')}."
    )


def serve(
    workplace: Workplace, access: Access, listening: socket.socket, ready: Callable[[str], None]
) -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        make_app(workplace, access),
        sockets=[listening],
        threads=THREADS,
        ident="fewfit",
        max_request_body_size=LARGEST_REQUEST,
    )
    access.keep()
    ready(access.address(OWNER))
    server.run()
