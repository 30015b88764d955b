# SPDX-License-Identifier: GPL-2.0
"""The commands of Documentation/install.rst, by what they do."""

from typing import NamedTuple

from lab.harness import manual


class Commands(NamedTuple):
    """In the order shown, so that one added there fails here until a test runs it."""

    build_debs: str
    install_debs: str
    install_arch_deb: str
    remove_debs: str
    build_rpms: str
    install: str
    install_arch: str
    uninstall: str
    add_to_kernel: str
    kunit_py: str
    dt_binding_check: str
    make_patches: str


def shown() -> Commands:
    # The README repeats the first two.
    return Commands(*dict.fromkeys(manual.commands("install")))


def switch() -> list[str]:
    return manual.commands("switch")


def outside_table() -> list[str]:
    """Step 7 of "Adding a SoC", with only the packages installed."""
    return manual.commands("template")
