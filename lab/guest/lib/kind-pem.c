// SPDX-License-Identifier: GPL-2.0-only
/* Marvell PEM */
#include "device.h"

static const struct event_name names[] = {
	{ "ib_tlp_npr", 0x00 },
	{ "ib_tlp_pr", 0x01 },
	{ "ib_tlp_cpl_partid", 0x02 },
	{ "ib_tlp_dwords_npr", 0x03 },
	{ "ib_tlp_dwords_pr", 0x04 },
	{ "ib_tlp_dwords_cpl_partid", 0x05 },
	{ "ib_inflight", 0x06 },
	{ "ib_reads", 0x07 },
	{ "ib_req_no_ro_ncb", 0x08 },
	{ "ib_req_no_ro_ebus", 0x09 },
	{ "ob_tlp_npr_partid", 0x0a },
	{ "ob_tlp_pr_partid", 0x0b },
	{ "ob_tlp_cpl_partid", 0x0c },
	{ "ob_tlp_dwords_npr_partid", 0x0d },
	{ "ob_tlp_dwords_pr_partid", 0x0e },
	{ "ob_tlp_dwords_cpl_partid", 0x0f },
	{ "ob_inflight_partid", 0x10 },
	{ "ob_reads_partid", 0x11 },
	{ "ob_merges_npr_partid", 0x12 },
	{ "ob_merges_pr_partid", 0x13 },
	{ "ob_merges_cpl_partid", 0x14 },
	{ "ats_trans", 0x15 },
	{ "ats_trans_latency", 0x16 },
	{ "ats_pri", 0x17 },
	{ "ats_pri_latency", 0x18 },
	{ "ats_inv", 0x19 },
	{ "ats_inv_latency", 0x1a },
	{ }
};

static const char *const invalid[] = { "event=0x1b", "event=0x3f", NULL };

static void describe_pem(struct device *dev)
{
	dev->identifier = "marvell_odyssey_pem";
	dev->invalid = invalid;
	device_add_format(dev, "event", "config:0-5");
	device_add_names(dev, names, "event=0x%02lx", &dev->fixed);
}

DEVICE_KIND("pem", describe_pem)
