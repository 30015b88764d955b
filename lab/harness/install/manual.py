# SPDX-License-Identifier: GPL-2.0
"""The commands of Documentation/install.rst, by what they do."""

from typing import NamedTuple

from lab.harness import manual


class Commands(NamedTuple):
    """In the order shown, so that one added there fails here until a test runs it."""

    build_packages: str
    install_packages: str
    remove_packages: str
    install: str
    uninstall: str
    add_to_kernel: str


def shown() -> Commands:
    return Commands(*manual.commands("install"))


def switch() -> list[str]:
    return manual.commands("switch")
