# SPDX-License-Identifier: GPL-2.0
"""What each metric should come to, stated apart from the files that define it.

A formula is Python over the counts of one PMU's events and t, the seconds measured.
"""

from collections.abc import Iterator
from typing import NamedTuple


class Formula(NamedTuple):
    metric: str
    unit: str
    expression: str
    assumed: bool = False


_TAD = [
    Formula("tad_hit_ratio", "%", "100 * tad_hit_any / tad_tag_rd", True),
    Formula("tad_miss_ratio", "%", "100 * (tad_tag_rd - tad_hit_any) / tad_tag_rd", True),
    Formula("tad_ltg_hit_ratio", "%", "100 * tad_hit_ltg / tad_tag_rd", True),
    Formula("tad_allocation_rate", "/s", "tad_alloc_any / t"),
]
ODYSSEY_SLICES = 90
ODYSSEY = {"tad": [*_TAD, Formula("tad_clock", "Hz", f"tad_tot_cycle / {ODYSSEY_SLICES} / t")]}

SERVER = {
    "tad": [
        *_TAD,
        Formula("tad_dram_read_bandwidth", "B/s", "64 * tad_req_msh_out_dss_rd / t", True),
        Formula("tad_dram_write_bandwidth", "B/s", "64 * tad_req_msh_out_dss_wr / t", True),
    ],
    "mrvl_pcie_rc_pmu_8e1000005000": [
        Formula("pem_inbound_bandwidth", "B/s",
                "4 * (ib_tlp_dwords_pr + ib_tlp_dwords_npr + ib_tlp_dwords_cpl_partid) / t"),
        Formula("pem_outbound_bandwidth", "B/s", "4 * (ob_tlp_dwords_pr_partid + "
                "ob_tlp_dwords_npr_partid + ob_tlp_dwords_cpl_partid) / t"),
        Formula("pem_inbound_posted_size", "B", "4 * ib_tlp_dwords_pr / ib_tlp_pr"),
        Formula("pem_inbound_read_latency", "ticks", "ib_inflight / ib_reads", True),
        Formula("pem_outbound_read_latency", "ticks", "ob_inflight_partid / ob_reads_partid", True),
        Formula("pem_ats_translation_latency", "ticks", "ats_trans_latency / ats_trans", True),
        Formula("pem_ats_page_request_latency", "ticks", "ats_pri_latency / ats_pri", True),
        Formula("pem_ats_invalidation_latency", "ticks", "ats_inv_latency / ats_inv", True),
    ],
    "ampere_mcu_pmu_2": [
        Formula("mcu_read_bandwidth", "B/s", "64 * rd_rda_sent / t", True),
        Formula("mcu_write_bandwidth", "B/s", "64 * wr_wra_sent / t", True),
        Formula("mcu_row_hit_ratio", "%", "100 - 100 * act_sent / (rd_rda_sent + wr_wra_sent)",
                True),
        Formula("mcu_clock", "Hz", "cycles / t"),
    ],
}

_DDR = [
    Formula("ddr_read_bandwidth", "B/s", "64 * ddr_ddr_reads / t", True),
    Formula("ddr_write_bandwidth", "B/s", "64 * ddr_ddr_writes / t", True),
    Formula("ddr_read_rate", "/s", "ddr_ddr_reads / t"),
    Formula("ddr_write_rate", "/s", "ddr_ddr_writes / t"),
]
_DIRECTIONS = (("read", "rd"), ("write", "wr"))


def _latency(metric: str, waiting: str, requests: str, assumed: bool = True) -> Formula:
    return Formula(metric, "ns", f"{waiting} / {requests} * 1e9 * t / cycles", assumed)


def _grace_fabric() -> Iterator[Formula]:
    for place, events in (("local", "cmem"), ("remote", "remote_socket")):
        yield Formula(f"scf_{place}_read_bandwidth", "B/s", f"32 * {events}_rd_data / t", True)
        yield Formula(f"scf_{place}_write_bandwidth", "B/s", f"{events}_wr_total_bytes / t",
                      place == "remote")
        yield _latency(f"scf_{place}_read_latency", f"{events}_rd_outstanding",
                       f"{events}_rd_access")


def _grace_link(link: str) -> Iterator[Formula]:
    for place in ("local", "remote"):
        for direction, short in _DIRECTIONS:
            yield Formula(f"{link}_{place}_{direction}_bandwidth", "B/s",
                          f"{short}_bytes_{place[:3]} / t", True)
    yield _latency(f"{link}_local_read_latency", "rd_cum_outs_loc", "rd_req_loc")


def _tegra_traffic(prefix: str, moved: str, requests: str) -> Iterator[Formula]:
    for direction, short in _DIRECTIONS:
        yield Formula(f"{prefix}_{direction}_bandwidth", "B/s", f"{moved.format(short)} / t")
        yield Formula(f"{prefix}_{direction}_rate", "/cycle", f"{requests.format(short)} / cycles")


FAMILIES = {
    **{f"mrvl_ddr_pmu_87e1{variant}0000000": _DDR for variant in "bcd"},
    "nvidia_scf_pmu_0": list(_grace_fabric()),
    "nvidia_pcie_pmu_0": list(_grace_link("pcie")),
    "nvidia_nvlink_c2c0_pmu_0": list(_grace_link("c2c0")),
    "nvidia_nvlink_c2c1_pmu_0": list(_grace_link("c2c1")),
    "nvidia_cnvlink_pmu_1": list(_grace_link("cnvlink")),
    "nvidia_ucf_pmu_0": [
        *_tegra_traffic("ucf_cache", "slc_bytes_{}", "slc_access_{}"),
        *_tegra_traffic("ucf_memory", "mem_bytes_{}", "mem_access_{}"),
        Formula("ucf_read_hit_ratio", "%", "100 * slc_hit_rd / slc_access_rd", True),
    ],
    "nvidia_pcie_pmu_1_rc_5": [*_tegra_traffic("pcie", "{}_bytes", "{}_req"),
                               _latency("pcie_read_latency", "rd_cum_outs", "rd_req", False)],
}
