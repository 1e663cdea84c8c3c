"""The real download code, against a server on loopback that stands in for UCI and mirrors."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fewfit.datasets import download
from fewfit.errors import InputError

CONTENT = b"1,2,yes\n" * 100
FILE = {"path": "set/rows.data", "sha256": hashlib.sha256(CONTENT).hexdigest()}
GOOD, BUSY, ABSENT, PAGE = (200, CONTENT), (502, b""), (404, b""), (200, b"<html>Sign in</html>")
CUT, SILENT = "cut", "silent"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer == SILENT:
            self.server.finished.wait()
            return
        status, body = GOOD if answer == CUT else answer
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:10] if answer == CUT else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.asked, server.finished = [GOOD], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("FEWFIT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "UCI", f"{server.url}/uci")
        monkeypatch.setattr(download, "PAUSES", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_a_download_is_kept(server):
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert server.asked == ["/uci/set/rows.data"]


def test_a_truncated_copy_is_fetched_again(server):
    download.fetch(FILE, None).write_bytes(CONTENT[:50])
    assert download.fetch(FILE, None).read_bytes() == CONTENT
    assert len(server.asked) == 2


@pytest.mark.parametrize("fault", [BUSY, PAGE, CUT], ids=["502", "page", "cut"])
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
