"""The real download code, against a server on loopback that stands in for UCI and mirrors."""

import gzip
import hashlib
import logging
import os
import shutil
import ssl
import subprocess
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fewfit.datasets import download
from fewfit.datasets.mirror import LOGIN_VARIABLE, split_login
from fewfit.errors import InputError

CONTENT = b"1,2,yes\n" * 100
FILE = {"path": "set/rows.data", "sha256": hashlib.sha256(CONTENT).hexdigest()}
GOOD, BUSY, ABSENT, PAGE = (200, CONTENT), (502, b""), (404, b""), (200, b"<html>Sign in</html>")
CUT, SILENT, ENDLESS, HUNG_UP = "cut", "silent", "endless", "hung up"
LOGIN, SENT_LOGIN = "me:s3cret%2F@%C3%A9", f"Basic {b64encode('me:s3cret/@é'.encode()).decode()}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.logins.append(self.headers["Authorization"])
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer == SILENT:
            self.server.finished.wait()
        elif answer == ENDLESS:
            self.start(200, {})
            with suppress(ConnectionError):
                while not self.server.finished.is_set():
                    self.wfile.write(CONTENT)
        elif answer != HUNG_UP:
            status, body, *headers = GOOD if answer == CUT else answer
            self.start(status, dict(headers) | {"Content-Length": str(len(body))})
            self.wfile.write(body[:10] if answer == CUT else body)

    def start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.asked, server.logins = [GOOD], [], []
        server.finished = threading.Event()
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith(("_proxy", "_ca_bundle")) or name == LOGIN_VARIABLE:
            monkeypatch.delenv(name)
    monkeypatch.setenv("FEWFIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NETRC", str(tmp_path / "no netrc"))
    monkeypatch.setattr(download, "PAUSE", 0)
    with serving() as server:
        monkeypatch.setattr(download, "UCI", f"{server.url}/uci")
        yield server


@pytest.fixture
def other():
    with serving() as server:
        yield server


def with_login(url):
    return url.replace("://", f"://{LOGIN}@")


def test_a_download_is_kept(server):
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert server.asked == ["/uci/set/rows.data"]


def test_a_truncated_copy_is_fetched_again(server):
    download.fetch(FILE, None).write_bytes(CONTENT[:50])
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert len(server.asked) == 2


@pytest.mark.parametrize("fault", [BUSY, PAGE, CUT, HUNG_UP], ids=["502", "page", "cut", "hung up"])
def test_a_fault_is_retried_and_then_named(server, tmp_path, fault):
    server.answers = [fault]
    with pytest.raises(InputError, match=rf"{server.url}/uci/set/rows\.data.*`mirror`"):
        download.fetch(FILE, None)
    assert len(server.asked) == 3
    assert list((tmp_path / "cache" / "downloads").iterdir()) == []
    server.answers = [fault, fault, GOOD]
    assert download.fetch(FILE, None).read_bytes() == CONTENT


def test_a_mirror_url_comes_before_the_files_own(server):
    server.answers = [ABSENT, GOOD]
    kept = download.fetch(FILE | {"url": f"{server.url}/own"}, f"{server.url}/mirror/")
    assert kept.read_bytes() == CONTENT
    assert server.asked == ["/mirror/set/rows.data", "/own"]


@pytest.mark.parametrize(
    ("copy", "requests"), [(CONTENT, 0), (b"other", 1), (None, 1)], ids=[*"abc"]
)
def test_a_mirror_folder_is_used_if_its_copy_is_right(server, tmp_path, copy, requests):
    (tmp_path / "my mirror" / "set").mkdir(parents=True)
    if copy:
        (tmp_path / "my mirror" / FILE["path"]).write_bytes(copy)
    assert download.fetch(FILE, str(tmp_path / "my mirror")).read_bytes() == CONTENT
    assert len(server.asked) == requests


def test_a_silent_server_is_not_waited_for_again(server, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 0.3)
    server.answers = [SILENT]
    with pytest.raises(InputError, match=r"rows\.data.*timed out.*`mirror`"):
        download.fetch(FILE, None)
    assert len(server.asked) <= 1


def test_no_connection(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"rows\.data.*refused.*`mirror`"):
        download.fetch(FILE, None)


@pytest.mark.parametrize(
    ("status", "asked_for", "waited"),
    [(429, "7", 7), (503, "86400", 60), (503, "Fri, 01 Jan 2100 00:00:00 GMT", 60)],
)
def test_retry_after_is_honoured_up_to_a_minute(server, monkeypatch, status, asked_for, waited):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.answers = [(status, b"", ("Retry-After", asked_for)), GOOD]
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert waits == [waited]


def test_a_gzip_encoded_answer_passes_the_checksum(server):
    server.answers = [(200, gzip.compress(CONTENT), ("Content-Encoding", "gzip"))]
    assert download.fetch(FILE, None).read_bytes() == CONTENT


@pytest.mark.parametrize(
    "answer",
    [ENDLESS, (200, gzip.compress(bytes(10**6)), ("Content-Encoding", "gzip"))],
    ids=["endless", "packed"],
)
def test_an_answer_that_is_too_large_is_given_up(server, monkeypatch, answer):
    monkeypatch.setattr(download, "MAX_BYTES", 10**5)
    server.answers = [answer]
    with pytest.raises(InputError, match="larger than 100,000 bytes"):
        download.fetch(FILE, None)
    assert len(server.asked) == 1


def test_further_addresses_are_tried_in_order_until_the_checksum_is_right(server, other):
    server.answers, other.answers = [ABSENT], [PAGE, PAGE, PAGE, GOOD]
    file = FILE | {"urls": [f"{other.url}/{name}" for name in "abc"]}
    assert download.fetch(file, None).read_bytes() == CONTENT
    assert (server.asked, other.asked) == (["/uci/set/rows.data"], ["/a", "/a", "/a", "/b"])


def test_a_file_url_is_a_mirror(server, tmp_path):
    (tmp_path / "my mirror" / "set").mkdir(parents=True)
    (tmp_path / "my mirror" / FILE["path"]).write_bytes(CONTENT)
    assert download.fetch(FILE, (tmp_path / "my mirror").as_uri()).read_bytes() == CONTENT
    assert server.asked == []


def test_a_proxy_is_used(server, other, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url)
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert (server.asked, other.asked) == ([], [f"{server.url}/uci/set/rows.data"])


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_an_https_mirror_needs_a_certificate_that_the_system_trusts(server, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mirror -keyout key -out cert"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    server.answers = [ABSENT]
    with serving(tls) as mirror:
        with pytest.raises(InputError, match="certificate verify failed"):
            download.fetch(FILE, with_login(mirror.url))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert download.fetch(FILE, with_login(mirror.url)).read_bytes() == CONTENT
    assert mirror.logins == [SENT_LOGIN]


@pytest.mark.parametrize("place", ["address", "variable"])
def test_a_login_goes_to_the_mirror_and_nowhere_else(server, other, monkeypatch, place):
    if place == "variable":
        monkeypatch.setenv(LOGIN_VARIABLE, LOGIN)
    other.answers = [(302, b"", ("Location", f"{server.url}/moved"))]
    server.answers = [ABSENT, ABSENT, GOOD]
    mirror = with_login(other.url) if place == "address" else other.url
    download.fetch(FILE | {"urls": [f"{server.url}/further"]}, mirror)
    assert other.logins == [SENT_LOGIN]
    assert server.asked == ["/moved", "/uci/set/rows.data", "/further"]
    assert server.logins == [None] * 3


@pytest.mark.parametrize(
    ("mirror", "proxy"),
    [
        ("http://me:s3cret@{}", ""),
        ("http://me:a/s3cret#@{}", ""),
        ("http://me:s3cret@{}x", ""),
        ("ftp://me:s3cret@{}", ""),
        ("http://{}", "http://me:s3cret@{}x"),
        ("http://{}", "http://me:s3cret@{}"),
    ],
)
def test_no_message_or_log_shows_a_password(server, monkeypatch, caplog, mirror, proxy):
    caplog.set_level(logging.DEBUG)
    host = server.url.removeprefix("http://")
    monkeypatch.setenv("http_proxy", proxy.format(host))
    server.answers = [BUSY, CUT, (401, b"")]
    with pytest.raises(InputError, match=f"://{host}") as caught:
        download.fetch(FILE, mirror.format(host))
    assert "s3cret" not in f"{caught.value} {caught.value.__context__} {caplog.text}"


@pytest.mark.parametrize("login", ["me:secret", "me:p@ss@", "token", "me:a/b#c?@d", "me:%40"])
@pytest.mark.parametrize("rest", ["host", "host:8080/sets@v1/", "[::1]:80/a@b"])
def test_a_login_is_split_from_its_address(login, rest):
    assert split_login(f"https://{login}@{rest}") == (f"https://{rest}", login)
    assert split_login(f"https://{rest}") == (f"https://{rest}", None)
    assert split_login(f"/data/{login}@{rest}") == (f"/data/{login}@{rest}", None)
