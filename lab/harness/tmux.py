# SPDX-License-Identifier: GPL-2.0
"""A command on a terminal of a given size, in a tmux server of its own."""

import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.harness import debian, process
from lab.harness.spec import Result


@dataclass(frozen=True)
class Terminal:
    socket: Path

    def tmux(self, *words: str) -> str:
        return process.run(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *words]).stdout

    def screen(self, colours: bool = False) -> str:
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def state(self, variable: str) -> str:
        return self.tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def resize(self, columns: int, rows: int) -> None:
        self.tmux("resize-window", "-x", str(columns), "-y", str(rows))

    def shows(self, name: str, *patterns: str) -> Result:
        """Wait until one screen matches all of the patterns."""
        shown = process.eventually(lambda: all(
            re.search(pattern, screen, re.M) for screen in [self.screen()] for pattern in patterns))
        return Result(name, shown, "" if shown else f"wanted {patterns}, got:\n{self.screen()}")


@contextmanager
def terminal(script: str, cwd: Path, environment: Mapping[str, str], columns: int = 80,
             rows: int = 24) -> Iterator[Terminal]:
    """Run a shell script. Its last screen stays."""
    debian.install("tmux")
    variables = [f"{name}={value}" for name, value in environment.items()]
    command = shlex.join(["env", *variables, "bash", "-c", f"{script}\nexec sleep 3600"])
    # A socket's path must be short.
    with TemporaryDirectory() as directory:
        session = Terminal(Path(directory, "tmux"))
        session.tmux("start-server", ";", "set", "-g", "status", "off", ";", "new-session", "-d",
                     "-x", str(columns), "-y", str(rows), "-c", str(cwd), command)
        try:
            yield session
        finally:
            session.tmux("kill-server")
