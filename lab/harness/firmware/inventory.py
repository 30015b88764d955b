# SPDX-License-Identifier: GPL-2.0-only
"""What a guest has bound, from the output of lab/guest/tests/inventory.sh."""

from collections import defaultdict

from lab.harness.guest import Shell
from lab.harness.spec import Result, Run


def step(name: str = "inventory") -> Shell:
    return Shell(name, "inventory.sh")


def same(name: str, got: object, expected: object) -> Result:
    return Result(name, got == expected, f"expected: {expected}\ngot:      {got}")


class Inventory:
    def __init__(self, run: Run, name: str = "inventory") -> None:
        self.pmus: dict[str, dict[str, str]] = defaultdict(dict)  # sysfs files, by PMU
        self.devices: dict[str, str] = {}  # platform devices, by firmware path
        self.drivers: dict[str, str] = {}  # by platform device
        self.modules: set[str] = set()
        for line in run.output.get(name, "").splitlines():
            self._add(line)

    def _add(self, line: str) -> None:
        if line.startswith("/proc/modules:"):
            self.modules.add(line.split(":")[1].split()[0])
            return
        if line.count("/") < 3:
            return
        bus, _, name, rest = line.split("/", 3)
        file, _, value = rest.lstrip("/").partition(":")
        if bus == "event_source":
            self.pmus[name][file] = value
        elif value.startswith("DRIVER="):
            self.drivers[name] = value.removeprefix("DRIVER=")
        else:
            self.devices[value.removeprefix("OF_FULLNAME=")] = name

    def files(self, pmu: str, *names: str) -> dict[str, str | None]:
        return {name: self.pmus.get(pmu, {}).get(name) for name in names}
