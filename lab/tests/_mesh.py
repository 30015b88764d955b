# SPDX-License-Identifier: GPL-2.0-only
"""What a board's CMN meshes are given, and what the command must make of it."""

from dataclasses import dataclass

from lab.harness import boards
from lab.harness.spec import Guest

_HOME_NODES = {"e": 1, "f": 2, "s": 2, "q": 4}
# In the order of enum cmn_setting
_SETTINGS = ("reads writes retries hits hot-hits hot-node snoop-hits queue-retries device-reads"
             " device-writes link-in link-out clock blind").split()


@dataclass(frozen=True)
class Mesh:
    rows: list[list[str]]  # from y = 0
    given: dict[str, int]

    @property
    def is_s3_r2(self) -> bool:
        return self.given["part"] == 0x43e and self.given["revision"] >= 3

    def ports(self, letters: str) -> list[tuple[int, str]]:
        """Return the node ID and letter of those ports, in the model's order."""
        bits = ((len(self.rows) - 1) | (len(self.rows[0]) - 1)).bit_length()
        return [((x << bits | y) << 3 | port << (1 if len(word) > 2 else 2), letter)
                for y, row in enumerate(self.rows) for x, word in enumerate(row)
                for port, letter in enumerate(word) if letter in letters]

    def by_port(self, letters: str, total: float) -> dict[int, float]:
        ports = self.ports(letters)
        shares = len(ports) * (len(ports) + 1) / 2
        return {node: total * rank / shares for rank, (node, _) in enumerate(ports, 1)}

    def lookups_by_node(self) -> dict[int, float]:
        nodes = [first + device for first, letter in self.ports("efsq")
                 for device in range(_HOME_NODES[letter])]
        rates = dict.fromkeys(nodes, (self.given["reads"] + self.given["hits"]) / len(nodes))
        rates[self.given["hot-node"]] += self.given["hot-hits"]
        return rates

    def set(self, name: str, value: int) -> str:
        """Return the guest's command that changes the traffic."""
        address = self.given["base"] + 0x3ff0000 + 8 * _SETTINGS.index(name)
        return f"devmem {address:#x} 64 {value}"

    def metrics(self) -> dict[str, float]:
        given = self.given
        lines = given["reads"] + given["writes"]
        hits = given["hits"] + given["hot-hits"]
        lookups = hits + given["reads"]
        retried = 100 * given["retries"] / (lines + given["retries"])
        return {
            "llc_lookup_rate": lookups, "llc_hit_rate": hits, "llc_hit_ratio": 100 * hits / lookups,
            "memory_bandwidth": 64 * lines, "hns_memory_bandwidth": 64 * lines,
            "cmn_memory_retry_ratio": retried, "hns_memory_retry_ratio": retried,
            "cmn_snoop_filter_hit_ratio": 100 * given["snoop-hits"] / lookups,
            "cmn_queue_retry_ratio": 100 * given["queue-retries"] / lookups,
            "pcie_inbound_bandwidth": 32 * given["device-writes"],
            "pcie_outbound_bandwidth": 32 * given["device-reads"],
            "cmn_clock": given["clock"], "cmn_watchpoint_ratio": 1,
            "memory_read_bandwidth": 64 * given["reads"],
            "memory_write_bandwidth": 64 * given["writes"], "cmn_channel_bandwidth": 64 * lines,
            "cmn_link_inbound_bandwidth": 32 * given["link-in"],
            "cmn_link_outbound_bandwidth": 32 * given["link-out"],
            "remote_bandwidth": 32 * given["link-in"],
        }


def _numbers(settings: list[str]) -> dict[str, int]:
    pairs = (setting.split("=") for setting in settings)
    return {name: int(value, 0) for name, value in pairs if value != "on"}


def meshes(guest: Guest) -> dict[str, Mesh]:
    """Return them by the name of their PMU. Linux 6.1 does not bind to CMN S3."""
    found: list[Mesh] = []
    rows: list[list[str]] = []
    traffic: dict[str, int] = {}
    for line in boards.device_lines(guest):
        if line.startswith("-global lab-cmn."):
            traffic |= _numbers([line.partition(".")[2]])
        elif line.startswith("lab-cmn-row,"):
            rows.insert(0, line.partition("=")[2].split())
        elif line.startswith("lab-cmn,"):
            found.append(Mesh(rows, traffic | _numbers(line.split(",")[1:])))
            rows = []
    return {f"arm_cmn_{number}": mesh for number, mesh in enumerate(found)
            if guest.kernel != "6.1" or mesh.given["part"] != 0x43e}
