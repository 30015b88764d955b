// SPDX-License-Identifier: GPL-2.0-only
/* AmpereOne memory controller */
#include "device.h"

static const struct event_name names[] = {
	{ "cycle_count", 0x00 },
	{ "act_sent", 0x01 },
	{ "pre_sent", 0x02 },
	{ "rd_sent", 0x03 },
	{ "rda_sent", 0x04 },
	{ "wr_sent", 0x05 },
	{ "wra_sent", 0x06 },
	{ "pd_entry_vld", 0x07 },
	{ "sref_entry_vld", 0x08 },
	{ "prea_sent", 0x09 },
	{ "pre_sb_sent", 0x0a },
	{ "ref_sent", 0x0b },
	{ "rfm_sent", 0x0c },
	{ "ref_sb_sent", 0x0d },
	{ "rfm_sb_sent", 0x0e },
	{ "rd_rda_sent", 0x0f },
	{ "wr_wra_sent", 0x10 },
	{ "raw_hazard", 0x11 },
	{ "war_hazard", 0x12 },
	{ "waw_hazard", 0x13 },
	{ "rar_hazard", 0x14 },
	{ "raw_war_waw_hazard", 0x15 },
	{ "hprd_lprd_wr_req_vld", 0x16 },
	{ "lprd_req_vld", 0x17 },
	{ "hprd_req_vld", 0x18 },
	{ "hprd_lprd_req_vld", 0x19 },
	{ "prefetch_tgt", 0x1a },
	{ "wr_req_vld", 0x1b },
	{ "partial_wr_req_vld", 0x1c },
	{ "rd_retry", 0x1d },
	{ "wr_retry", 0x1e },
	{ "retry_gnt", 0x1f },
	{ "rank_change", 0x20 },
	{ "dir_change", 0x21 },
	{ "rank_dir_change", 0x22 },
	{ "rank_active", 0x23 },
	{ "rank_idle", 0x24 },
	{ "rank_pd", 0x25 },
	{ "rank_sref", 0x26 },
	{ "queue_fill_gt_thresh", 0x27 },
	{ "queue_rds_gt_thresh", 0x28 },
	{ "queue_wrs_gt_thresh", 0x29 },
	{ "phy_updt_complt", 0x2a },
	{ "tz_fail", 0x2b },
	{ "dram_errc", 0x2c },
	{ "dram_errd", 0x2d },
	{ "read_data_return", 0x32 },
	{ "chi_wr_data_delta", 0x33 },
	{ "zq_start", 0x34 },
	{ "zq_latch", 0x35 },
	{ "wr_fifo_full", 0x36 },
	{ "info_fifo_full", 0x37 },
	{ "cmd_fifo_full", 0x38 },
	{ "dfi_nop", 0x39 },
	{ "dfi_cmd", 0x3a },
	{ "rd_run_len", 0x3b },
	{ "wr_run_len", 0x3c },
	{ }
};

/* Terms are masks, and attributes are indexes. */
static const struct filter filters[] = {
	{ "rank=1", 0x01, { .rank = 0 }, { .rank = 1 }, true },
	{ "rank=2", 0x03, { .rank = 1 }, { .rank = 0 }, true },
	{ "rank=0x8000", 0x05, { .rank = 15 }, { .rank = 14 }, true },
	{ "bank=0x80000000", 0x07, { .bank = 31 }, { .bank = 30 }, true },
	{ "bank=5,rank=3", 0x09, { .rank = 1, .bank = 2 }, { .rank = 1, .bank = 1 }, true },
	{ "threshold=0x82", 0x27, { .depth = 0x83 }, { .depth = 0x82 }, true },
	{ }
};

/* The filters do not reach the cycle counter. */
static const char *const invalid[] = { "event=0x100000001", "event=0x100000000,rank=1", NULL };

/* Three events count only above the threshold, which is 0 by default. */
static void fill_queue(struct event *event)
{
	event->traffic.depth = 1;
}

static void describe_ampere(struct device *dev)
{
	coresight_describe_common(dev);
	device_add_format(dev, "threshold", "config1:0-7");
	device_add_format(dev, "rank", "config1:8-23");
	device_add_format(dev, "bank", "config1:24-55");
	dev->filters = filters;
	dev->invalid = invalid;
	dev->shared_filters = "threshold rank bank";

	device_add_names(dev, names, "event=0x%lx", &dev->programmed);
	device_add_event(&dev->unnamed, device_event(dev, 0x2e, "event=0x2e"));
	for (unsigned int i = 0; i < dev->programmed.count; i++)
		fill_queue(&dev->programmed.at[i]);
	for (unsigned int i = 0; i < dev->alias_count; i++)
		fill_queue(&dev->aliases[i].event);
}

DEVICE_KIND("ampere-mcu", describe_ampere)
