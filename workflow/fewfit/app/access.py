"""Who may open the app. The secrets are in the user's cache, since a job's folder may be shared."""

import ipaddress
import json
import secrets
import socket
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from fewfit.datasets.rounds.verdicts import TABLE
from fewfit.datasets.sheets.quoting import quoted
from fewfit.errors import InputError
from fewfit.files import atomic, cache_folder, path_digest, write_text

OWNER = "owner"
LONGEST_NAME = 40
_MARK = ".app"


class Access:
    """They outlive the process, so that open pages go on after a restart."""

    def __init__(self, folder: Path, host: str) -> None:
        self.host, self._mark, self._lock = host, folder / _MARK, threading.Lock()
        self._file = cache_folder("app") / f"{path_digest(folder.resolve())}.json"
        self.job, self.port, self.secrets = (
            secrets.token_hex(8),
            0,
            {OWNER: secrets.token_urlsafe(24)},
        )
        with suppress(OSError, ValueError, KeyError):
            kept = json.loads(self._file.read_bytes())
            self.port = kept["port"]
            # A new job in the same place must take no label from a page of the old one.
            if kept["job"] == self._mark.read_text():
                self.job, self.secrets = kept["job"], kept["secrets"]

    def keep(self) -> None:
        write_text(self._mark, self.job)
        with self._lock, atomic(self._file) as temporary:
            temporary.touch(mode=0o600)
            temporary.write_text(json.dumps({k: vars(self)[k] for k in ("job", "port", "secrets")}))

    def person(self, secret: str) -> str | None:
        known = [*self.secrets.items()]
        return next(
            (n for n, own in known if secrets.compare_digest(own.encode(), secret.encode())), None
        )

    def hand_out(self, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise InputError(f"A name has 1 to {LONGEST_NAME} letters.")
        if name.lower() in (TABLE, *map(str.lower, self.secrets)):
            raise InputError(f"The name {quoted(name)} is taken.")
        self.secrets[name] = secrets.token_urlsafe(24)
        self.keep()

    def withdraw(self, name: str) -> None:
        if name != OWNER:
            self.secrets.pop(name, None)
            self.keep()

    def address(self, name: str) -> str:
        host = self.host
        if host in ("0.0.0.0", "::"):
            host = "127.0.0.1" if name == OWNER and host != "::" else socket.gethostname()
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/{self.secrets[name]}/"

    @property
    def is_local(self) -> bool:
        return _is_loopback(self.host)

    def knows(self, host: str) -> bool:
        """Another name may be a stranger's, pointed at this machine to get at the page."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if self.is_local or _is_loopback(name):
            return _is_loopback(name)
        own = socket.gethostname().lower()
        return name in (self.host.lower(), own, f"{own}.local") or _as_number(name) is not None


def _as_number(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None


def _is_loopback(host: str) -> bool:
    number = _as_number(host)
    return host == "localhost" or bool(number and number.is_loopback)
