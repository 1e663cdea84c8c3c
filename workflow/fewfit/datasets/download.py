"""Fetching the catalogue's files, each checked against its checksum and kept for later runs."""

import shutil
import time
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from fewfit.errors import InputError, cause_of
from fewfit.files import atomic, cache_folder, sha256

UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases"
PAUSES = (0.5, 1.5)  # seconds before each further attempt
TIMEOUT = 10.0  # seconds of silence from a server
MAX_BYTES = 2**28  # far above any file of the catalogue: an endless answer must not fill the disk
URL_SCHEMES = ("http://", "https://", "file://")


class _Failed(Exception):
    """One source did not give the file. `passing` tells whether it may do so a moment later."""

    def __init__(self, reason: str, passing: bool) -> None:
        super().__init__(reason)
        self.passing = passing


def fetch(file: dict[str, Any], mirror: str | None) -> Path:
    """The checked copy of one of an entry's `files`: kept, from the mirror, or from its origin."""
    name = PurePosixPath(file["path"]).name
    kept = cache_folder("downloads") / f"{file['sha256'][:16]}-{name}"
    if kept.is_file() and sha256(kept) == file["sha256"]:
        return kept
    kept.unlink(missing_ok=True)

    sources = [f"{str(mirror).rstrip('/')}/{file['path']}"] if mirror else []
    sources.append(file.get("url") or f"{UCI}/{file['path']}")
    failures = []
    for source in sources:
        try:
            _copy_with_retries(source, kept, file["sha256"])
        except _Failed as failure:
            failures.append(f"{source}: {failure}")
        else:
            return kept
    raise InputError(
        f"Could not fetch {name} ({'; '.join(failures)}). "
        f"Set `mirror` to a folder or URL that holds {file['path']}."
    )


def _copy_with_retries(source: str, kept: Path, checksum: str) -> None:
    for pause in PAUSES:
        try:
            return _copy(source, kept, checksum)
        except _Failed as failure:
            if not failure.passing:
                raise
        time.sleep(pause)
    return _copy(source, kept, checksum)


def _copy(source: str, kept: Path, checksum: str) -> None:
    remote = source.lower().startswith(URL_SCHEMES)
    with atomic(kept) as temporary:
        if remote:
            temporary.write_bytes(_download(source))
        elif Path(source).is_file():
            shutil.copyfile(source, temporary)
        else:
            raise _Failed("no such file", passing=False)
        if sha256(temporary) != checksum:
            raise _Failed("its checksum is wrong", passing=remote)


def _download(url: str) -> bytes:
    try:
        with urlopen(url.replace(" ", "%20"), timeout=TIMEOUT) as answer:
            return answer.read(MAX_BYTES)
    except HTTPError as error:
        error.close()
        busy = error.code >= 500 or error.code in (408, 429)
        raise _Failed(f"the server answered {error.code}", passing=busy) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        # Waiting out a silent network three times would turn seconds into half a minute.
        hopeless = isinstance(cause, TimeoutError | ValueError | FileNotFoundError)
        raise _Failed(cause_of(cause), passing=not hopeless) from None
