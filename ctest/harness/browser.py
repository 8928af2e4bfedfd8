"""Opens Oriel's pages from their files in Chromium, which reaches no network."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import needs

DESKTOP, PHONE, PAPER = 1280, 390, 700  # an A4 sheet has about 700 pixels between its margins
TIMEOUT_MS = 120_000
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]

# What sticks out of the page, or out of an element that hides or scrolls what does not fit.
CUT_OFF = """() => [...document.querySelectorAll("body *")].filter((node) => {
    const box = node.getBoundingClientRect(), style = getComputedStyle(node);
    if (!box.width || node instanceof SVGElement && node.tagName !== "text") return false;
    const hides = (overflow, whole, shown) => overflow !== "visible" && whole > shown + 1;
    return box.left < -1 || box.right > document.documentElement.clientWidth + 1 ||
        hides(style.overflowX, node.scrollWidth, node.clientWidth) ||
        matchMedia("print").matches && hides(style.overflowY, node.scrollHeight, node.clientHeight);
}).map((node) => node.outerHTML.slice(0, 100))"""


class Browser:
    def __init__(self, chromium: Any) -> None:
        self.chromium = chromium

    @contextmanager
    def open(self, file: Path, width: int = DESKTOP, address: str = "") -> Iterator[Any]:
        """Playwright's page. An error in it, or a request for anything else, fails the test."""
        viewport = {"width": width, "height": 900}
        with self.chromium.new_context(viewport=viewport, has_touch=width == PHONE) as context:
            context.set_default_timeout(TIMEOUT_MS)
            page, errors, requests = context.new_page(), [], set()
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.on("console", lambda message: errors.append(message.text))
            page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
            page.emulate_media(media="print" if width == PAPER else "screen")
            page.goto(file.as_uri() + address)
            assert not errors
            yield page
            assert not errors
            assert requests == {file.as_uri()}


@contextmanager
def started() -> Iterator[Browser]:
    needs.tools("chromium")
    needs.modules("playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield Browser(playwright.chromium.launch(executable_path=path, args=FLAGS))


def texts(page: Any, selector: str) -> list[str]:
    return list(page.locator(selector).all_text_contents())


def cut_off(page: Any) -> list[str]:
    return list(page.evaluate(CUT_OFF))
