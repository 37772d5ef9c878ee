"""Headless Chromium, driven through chromedriver's WebDriver protocol on the loopback address."""

import base64
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium")
CHROMEDRIVER = shutil.which("chromedriver")
TAB, ENTER, BACKSPACE, ESCAPE = "\ue004", "\ue007", "\ue003", "\ue00c"

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
    # Pages of the browser's own, which take longer to load than ours.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
]
START_BLANK = {"session.restore_on_startup": 4, "session.startup_urls": ["about:blank"]}


class Browser:
    def __init__(self) -> None:
        if not (CHROMIUM and CHROMEDRIVER):
            raise RuntimeError("chromium and chromedriver must be on PATH")
        self.scratch = tempfile.TemporaryDirectory(
            prefix="gridbatch-browser-", ignore_cleanup_errors=True
        )
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.session = ""
        log = Path(self.scratch.name, "driver.log")
        with log.open("w") as stream:
            self.driver = subprocess.Popen([CHROMEDRIVER, "--port=0"], stdout=stream, stderr=stream)
        try:
            self.address = f"http://127.0.0.1:{self.wait_for_port(log)}"
            self.start_session()
        except BaseException:
            self.close()
            raise

    def wait_for_port(self, log: Path) -> str:
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and self.driver.poll() is None:
            if found := re.search(r"successfully on port (\d+)\.", log.read_text()):
                return found[1]
            time.sleep(0.05)
        raise RuntimeError(f"chromedriver did not start: {log.read_text()}")

    def start_session(self) -> None:
        flags = [*FLAGS, f"--user-data-dir={self.scratch.name}/profile"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium will not start as root otherwise.
        wanted = {
            "goog:chromeOptions": {"binary": CHROMIUM, "args": flags, "prefs": START_BLANK},
            "goog:loggingPrefs": {"browser": "ALL"},
        }
        answer = self.send("/session", {"capabilities": {"alwaysMatch": wanted}})
        self.session = f"/session/{answer['sessionId']}"

    def send(self, path: str, body: object = None, method: str = "POST") -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + self.session + path, data, method=method)
        try:
            with self.opener.open(request, timeout=120) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise RuntimeError(json.load(error)["value"]["message"]) from None

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.send("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def open(self, page: Path, width: int = 1200, height: int = 800, dark: bool = False) -> None:
        """Returns once the page has been drawn."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)
        self.devtools("Emulation.setEmulatedMedia", features=[scheme])
        self.send("/url", {"url": page.resolve().as_uri()})
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def wait_until(self, condition: str) -> None:
        """Fails by the driver's own time limit."""
        look = f"function look() {{ ({condition}) ? done() : setTimeout(look, 5); }}"
        self.evaluate(f"new Promise((done) => ({look})())")

    def evaluate(self, expression: str, *arguments: object) -> Any:
        return self.send("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def texts(self, selector: str) -> Any:
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.evaluate(f"{found}.map((node) => node.textContent)", selector)

    def find(self, selector: str) -> str:
        """By XPath if it starts with a slash, and otherwise by CSS."""
        using = "xpath" if selector.startswith("/") else "css selector"
        (identity,) = self.send("/element", {"using": using, "value": selector}).values()
        return f"/element/{identity}"

    def click(self, selector: str) -> None:
        self.send(f"{self.find(selector)}/click", {})

    def type(self, selector: str, keys: str) -> None:
        self.send(f"{self.find(selector)}/value", {"text": keys})

    def console(self) -> list[str]:
        """What was logged since the last call."""
        return [entry["message"] for entry in self.send("/se/log", {"type": "browser"})]

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.send("/screenshot", method="GET")))

    def close(self) -> None:
        try:
            if self.session:
                self.send("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()
            self.scratch.cleanup()
