# SPDX-License-Identifier: GPL-2.0
"""PMUs that only Linux has a driver for and the lab no model of, as that driver shows them."""

from typing import NamedTuple


class Device(NamedTuple):
    name: str
    files: dict[str, str]
    values: dict[str, float]  # what its metrics should come to


_HISI_EVENTS = {"rx_mwr_flux": 0x104, "rx_cpl_flux": 0x2004, "tx_mwr_flux": 0x105,
                "tx_cpl_flux": 0x1005, "rx_mwr_latency": 0x10, "rx_mwr_cnt": 0x10010,
                "rx_mrd_latency": 0x210, "rx_mrd_cnt": 0x10210, "tx_mrd_latency": 0x11,
                "tx_mrd_cnt": 0x10011}
HISI_PCIE = {
    "identifier": "0x30", "format/event": "config:0-16", "format/len_mode": "config1:10-11",
    "format/port": "config2:0-15", "format/bdf": "config2:16-31",
    **{f"events/{name}": f"config={code:#x}" for name, code in _HISI_EVENTS.items()}}


def _hisi() -> Device:
    """It counts only for a mask of ports, and payload only with len_mode=1."""
    rates = dict(zip(_HISI_EVENTS, (1000, 200, 30, 4, 900, 3, 2000, 4, 7000, 10)))
    lines = [f"{_HISI_EVENTS[event]} {0x400 if 'flux' in event else 0} 0xffff * {rate}"
             for event, rate in rates.items()]
    return Device("hisi_pcie0_core1", {**HISI_PCIE, "fake/rates": "\n".join(lines)}, {
        "pcie_inbound_bandwidth": 4800, "pcie_outbound_bandwidth": 136,
        "pcie_device_write_latency": 300, "pcie_device_read_latency": 500,
        "pcie_host_read_latency": 700})


def _latency(name: str, identifier: str, **metrics: str) -> Device:
    """At 2 GHz, the requests of metric number n take 100 n cycles."""
    rates = {"cycles": 2e9}
    for number, events in enumerate(metrics.values(), 1):
        rates[f"{events}_req"] = 1000 + number
        rates[f"{events}_cum_outs"] = (1000 + number) * 100 * number
    lines = (f"{code} * * * {rate}" for code, rate in enumerate(rates.values()))
    return Device(name, {
        "identifier": identifier, "format/event": "config:0-3",
        **{f"events/{event}": f"event={code}" for code, event in enumerate(rates)},
        "fake/rates": "\n".join(lines)},
        {metric: 50 * number for number, metric in enumerate(metrics, 1)})


WITHOUT_MODEL = [
    _hisi(),
    _latency("nvidia_cmem_latency_pmu_0", "NVDA2021", cmem_read_latency="rd"),
    _latency("nvidia_nvlink_c2c_pmu_0", "NVDA2023", c2c_in_read_latency="in_rd",
             c2c_in_write_latency="in_wr", c2c_out_read_latency="out_rd",
             c2c_out_write_latency="out_wr"),
    _latency("nvidia_nvlink_c2c_pmu_1", "NVDA2023", c2c_in_read_latency="in_rd",
             c2c_out_read_latency="out_rd"),
    _latency("nvidia_nvclink_pmu_0", "NVDA2022", clink_in_read_latency="in_rd",
             clink_out_read_latency="out_rd"),
    _latency("nvidia_nvdlink_pmu_0", "NVDA2020", dlink_in_read_latency="in_rd"),
]
