"""Pages in headless Chromium and Firefox, as Debian packages them."""

import shutil
import time
from contextlib import contextmanager
from pathlib import Path

LAPTOP, PHONE = 1280, 375
READY = ".view[aria-busy=false], main > .glance"


@contextmanager
def opened(browser, path, width, **how):
    """In Playwright. The page must log no error, open no dialog, fetch nothing and fit."""
    address, faults = Path(path).absolute().as_uri(), []
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **how)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    local = (address, "blob:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    page.goto(address)
    page.wait_for_selector(READY)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert faults == []
    page.close()


class Browser:
    """What the tests of both browsers need. Playwright cannot drive Debian's Firefox."""

    def until(self, expression):
        deadline = time.monotonic() + 30
        while not self.value(f"Boolean({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.03)

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = f"[...document.querySelectorAll({selector!r})].filter((e) => e.checkVisibility())"
        return self.value(f"{shown}.map((each) => each.textContent.trim())")


class Chromium(Browser):
    def __init__(self, browser):
        self._page = browser.new_page()

    def open(self, address, width):
        self._page.set_viewport_size({"width": width, "height": 800})
        self._page.goto(address)

    def value(self, expression):
        return self._page.evaluate(expression)

    def click(self, selector):
        self._page.locator(selector).first.click()

    def choose(self, selector, place):
        self._page.locator(selector).first.select_option(index=place)

    def point(self, x, y):
        self._page.mouse.move(x, y)

    def type(self, selector, text):
        self._page.locator(selector).press_sequentially(text)


class Firefox(Browser):
    def __init__(self, folder):
        from marionette_driver.marionette import Marionette

        where = {"bin": shutil.which("firefox-esr"), "gecko_log": str(folder / "firefox.log")}
        self._driver = Marionette(headless=True, port=0, workspace=str(folder), **where)
        self._driver.start_session()

    def close(self):
        self._driver.quit(in_app=False, clean=True)
        self._driver.cleanup()

    def open(self, address, width):
        self._driver.set_window_rect(width=width, height=900)
        self._driver.navigate(address)

    def value(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def choose(self, selector, place):
        self.click(f"{selector} option:nth-child({place + 1})")

    def point(self, x, y):
        mouse = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(x), round(y)).perform()

    def type(self, selector, text):
        self._driver.find_element("css selector", selector).send_keys(text.replace("\n", "\ue007"))
