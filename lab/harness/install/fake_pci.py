# SPDX-License-Identifier: GPL-2.0
"""PCI functions, network interfaces and disks for a made-up sysfs."""

from lab.harness.install.fake_sysfs import FakeSysfs

Link = tuple[float, int]  # GT/s and lanes
GEN4_X16: Link = (16, 16)


def link_peak(link: Link) -> float:
    """Return the bytes a second of a link of 8 to 32 GT/s."""
    return link[0] * 1e9 * link[1] * 128 / 130 / 8


def add_function(at: FakeSysfs, path: str, bridge: bool = False, link: Link = GEN4_X16,
                 now: Link | None = None) -> str:
    """Add a function below sys/devices, whose link runs at `now`. Return its directory."""
    folder = f"sys/devices/{path}"
    at.write(f"{folder}/class", "0x060400\n" if bridge else "0x020000\n")
    if bridge:
        at.write(f"{folder}/secondary_bus_number", "1\n")
    for kind, (speed, lanes) in (("max", link), ("current", now or link)):
        at.write(f"{folder}/{kind}_link_speed", f"{speed:.1f} GT/s PCIe\n")
        at.write(f"{folder}/{kind}_link_width", f"{lanes}\n")
    at.link(f"bus/pci/devices/{path.rpartition('/')[2]}", f"devices/{path}")
    return folder


def add_name(at: FakeSysfs, path: str, name: str) -> None:
    """Add an interface, eth..., or else a disk, to a directory below sys/devices."""
    kind = "net" if name.startswith("eth") else "block"
    at.link(f"class/{kind}/{name}", f"devices/{path}/{kind}/{name}")


def add_port(at: FakeSysfs, port: str, devices: dict[str, str], link: Link = GEN4_X16,
             parent: str = "") -> str:
    """Add a root port, and below it functions by address, each with a name or "".

    Return the port's path below sys/devices."""
    path = f"{parent}{'/' if parent else ''}pci{port[:7]}/{port}"
    add_function(at, path, bridge=True, link=link)
    for address, name in devices.items():
        add_function(at, f"{path}/{address}", link=link)
        if name:
            add_name(at, f"{path}/{address}", name)
    return path
