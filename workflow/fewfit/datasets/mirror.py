"""A mirror's login, which is kept apart from its address so that nothing shows or stores it."""

import re

LOGIN_VARIABLE = "FEWFIT_MIRROR_LOGIN"  # holds user:password, percent-encoded as in a URL

_WITH_LOGIN = re.compile(
    r"""
    (?P<scheme> \s* [a-z][a-z0-9+.-]* :// )
    (?P<login>
        [^/]*  # up to the last @ before the path
      | [^/:\[]* : (?!\d*/) [^@]* [^/]*  # no port follows the colon, so a password holds the /
    ) @ (?P<rest> .* )
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def split_login(url: str) -> tuple[str, str | None]:
    """The address without its `user:password@`, and that login as it was written, if any."""
    found = _WITH_LOGIN.fullmatch(url)
    if not found:
        return url, None
    return found["scheme"] + found["rest"], found["login"] or None
