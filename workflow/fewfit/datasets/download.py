"""Fetching the catalogue's files, each checked against its checksum and kept for later runs."""

import hashlib
import os
import ssl
import time
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

import requests
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth
from urllib3.util import Retry

from fewfit.datasets.mirror import LOGIN_VARIABLE, split_login
from fewfit.errors import InputError, cause_of
from fewfit.files import atomic, cache_folder, sha256

UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases"
RETRIES = 2
PAUSE = 1.0  # seconds; what the waits between attempts are scaled by
LONGEST_WAIT = 60  # seconds, whatever a server's Retry-After asks for
TIMEOUT = 10.0  # seconds of silence from a server
MAX_BYTES = 2**28  # far above any file of the catalogue: an endless answer must not fill the memory
BUSY = (408, 429, *range(500, 600))


class _Failed(Exception):
    """One source did not give the file. The reason holds no address, and so no login."""


class _Spoilt(_Failed):
    """The transfer broke, or brought other content. A moment later it may not."""


def fetch(file: dict[str, Any], mirror: str | None) -> Path:
    """The checked copy of one of an entry's `files`: kept, from the mirror, or from an origin."""
    name = PurePosixPath(file["path"]).name
    kept = cache_folder("downloads") / f"{file['sha256'][:16]}-{name}"
    if kept.is_file() and sha256(kept) == file["sha256"]:
        return kept
    kept.unlink(missing_ok=True)

    failures = []
    for source, login in _sources(file, mirror):
        try:
            if source.lower().startswith(("http://", "https://")):
                content = _from_server(source, login, file["sha256"])
            else:
                content = _from_disk(source, file["sha256"])
        except _Failed as failure:
            failures.append(f"{source}: {failure}")
            continue
        with atomic(kept) as temporary:
            temporary.write_bytes(content)
        return kept
    raise InputError(
        f"Could not fetch {name} ({'; '.join(failures)}). "
        f"Set `mirror` to a folder or URL that holds {file['path']}."
    )


def _sources(file: dict[str, Any], mirror: str | None) -> list[tuple[str, str | None]]:
    """Each address in the order of trying, with the login that is meant for it."""
    origins = [file.get("url") or f"{UCI}/{file['path']}", *file.get("urls", [])]
    sources = [split_login(origin) for origin in origins]
    if not mirror:
        return sources
    base, login = split_login(str(mirror))
    login = login or os.environ.get(LOGIN_VARIABLE)
    return [(f"{base.rstrip('/')}/{file['path']}", login), *sources]


def _from_disk(source: str, checksum: str) -> bytes:
    is_url = source.lower().startswith("file://")
    try:
        path = Path(url2pathname(urlsplit(source).path) if is_url else source)
        if not path.is_file():
            raise _Failed("no such file")
        with path.open("rb") as file:
            return _checked(file.read(MAX_BYTES), checksum)
    except (OSError, ValueError) as error:
        raise _Failed(cause_of(error)) from None


def _from_server(url: str, login: str | None, checksum: str) -> bytes:
    """urllib3 asks a busy server again. It never sees the content, so that is retried here."""
    for _ in range(RETRIES):
        try:
            return _checked(_download(url, login), checksum)
        except _Spoilt:
            time.sleep(PAUSE)
    return _checked(_download(url, login), checksum)


def _checked(content: bytes, checksum: str) -> bytes:
    if hashlib.sha256(content).hexdigest() != checksum:
        raise _Spoilt("its checksum is wrong")
    return content


def _download(url: str, login: str | None) -> bytes:
    content = bytearray()
    try:
        with _session(login) as session, session.get(url, stream=True, timeout=TIMEOUT) as answer:
            if not answer.ok:
                raise _Failed(f"the server answered {answer.status_code}")
            for chunk in answer.iter_content(2**16):
                content += chunk
                if len(content) > MAX_BYTES:
                    raise _Failed(f"it is larger than {MAX_BYTES:,} bytes")
    except (OSError, ValueError) as error:  # those of requests are among them
        raise _failure(error) from None
    return bytes(content)


def _session(login: str | None) -> requests.Session:
    retry = Retry(
        total=RETRIES,
        connect=0,
        read=0,
        other=0,
        status_forcelist=BUSY,
        backoff_factor=PAUSE,
        retry_after_max=LONGEST_WAIT,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    # The system's certificates hold those of a firm's proxy or mirror, and the bundled ones do not.
    session.verify = ssl.get_default_verify_paths().cafile or True
    if login:  # requests drops it where a redirect leads to another server
        user, _, password = os.fsencode(login).partition(b":")
        session.auth = HTTPBasicAuth(unquote_to_bytes(user), unquote_to_bytes(password))
    return session


def _failure(error: BaseException) -> _Failed:
    """Told by the first cause, since the libraries' own messages may quote a proxy's login."""
    if isinstance(error, ValueError):
        return _Failed("its address, the proxy's or a header of the answer is not valid")
    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, TimeoutError):  # waiting out a silent network again would gain nothing
        return _Failed("timed out")
    return _Spoilt(getattr(error, "strerror", None) or f"it broke off with {type(error).__name__}")
