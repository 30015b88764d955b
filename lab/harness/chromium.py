# SPDX-License-Identifier: GPL-2.0
"""Headless Chromium on a local file, driven through its DevTools pipe."""

import base64
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lab.harness import cache, debian
from lab.harness.process import LabError

_FLAGS = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
          "--disable-background-networking", "--disable-component-update",
          "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe")
_SECONDS = 300


class Page:
    def __init__(self, browser: "subprocess.Popen[bytes]") -> None:
        self._browser = browser
        self._unread = b""
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)

    def _receive(self) -> dict[str, Any]:
        assert self._browser.stdout
        while b"\0" not in self._unread:
            more = os.read(self._browser.stdout.fileno(), 1 << 20)
            if not more:
                raise LabError("Chromium has ended")
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self._browser.stdin
        request = {"id": 1, "method": method, "params": params, **self._session}
        self._browser.stdin.write(json.dumps(request).encode() + b"\0")
        self._browser.stdin.flush()
        while "id" not in (reply := self._receive()):
            pass
        if "error" in reply:
            raise LabError(f"{method}: {reply['error']}")
        return reply["result"]

    def load(self, path: Path, width: int, height: int) -> None:
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def seen(self, method: str) -> list[Any]:
        """Return the parameters of those events since the page began to load."""
        return [event["params"] for event in self.events if event["method"] == method]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise LabError(f"{expression}: {reply['result']}")
        return reply["result"].get("value")

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@contextmanager
def page() -> Iterator[Page]:
    debian.install("chromium", "fonts-dejavu-core")
    # As root it does not start with its sandbox. It takes its pipes as files 3 and 4.
    flags = [*_FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    with cache.scratch() as profile, subprocess.Popen(
            ["sh", "-c", f'exec timeout {_SECONDS} chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh",
             *flags, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as browser:
        yield Page(browser)
