"""`fewfit label` in a process of its own, and its page in Chromium."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import requests

from support import ROOT

SETTLE = 210  # ms, before which the page takes the same key for a slip


class Server:
    def __init__(self, folder, *arguments, **environment):
        self.folder, self._arguments = folder, [*map(str, arguments), "--no-browser"]
        self._environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow")} | environment
        self.start()

    def start(self):
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "fewfit", "label", *self._arguments],
                cwd=self.folder,
                env=self._environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.log

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def link(self, name):
        return requests.post(f"{self.address}team", json={"name": name}).json()["links"][-1][
            "address"
        ]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.kill()
        assert "Traceback" not in self.log, self.log


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


def row_in(page):
    """The number of the row in view, once there is one."""
    return int(
        page.wait_for_selector("#row[data-row]:not([data-row=''])").get_attribute("data-row")
    )


def give(page, label):
    """With its key if it has one, and else by typing its name."""
    page.wait_for_timeout(SETTLE)
    keys = page.eval_on_selector_all(
        "#choices button:has(kbd)",
        "all => all.map(({children: [key, name]}) => [name.textContent, key.textContent])",
    )
    keys = dict(keys)
    if label in keys:
        page.keyboard.press(keys[label])
    else:
        page.keyboard.type(label)
        page.keyboard.press("Enter")


def all_saved(page):
    page.wait_for_selector("#recent .unsaved", state="detached")
