// SPDX-License-Identifier: GPL-2.0-only
/* Marvell LLC-TAD */
#include <string.h>

#include "device.h"

#define TERMS "event=0x%02lx"
#define LAST_COMMON_CODE 0x24

static const struct event_name cn10k_names[] = {
	{ "tad_req_msh_in_any", 0x01 },
	{ "tad_req_msh_in_mn", 0x02 },
	{ "tad_req_msh_in_exlmn", 0x03 },
	{ "tad_rsp_msh_in_any", 0x04 },
	{ "tad_rsp_msh_in_mn", 0x05 },
	{ "tad_rsp_msh_in_exlmn", 0x06 },
	{ "tad_rsp_msh_in_dss", 0x07 },
	{ "tad_rsp_msh_in_retry_dss", 0x08 },
	{ "tad_dat_msh_in_any", 0x09 },
	{ "tad_dat_msh_in_dss", 0x0a },
	{ "tad_req_msh_out_any", 0x0b },
	{ "tad_req_msh_out_dss_rd", 0x0c },
	{ "tad_req_msh_out_dss_wr", 0x0d },
	{ "tad_req_msh_out_evict", 0x0e },
	{ "tad_rsp_msh_out_any", 0x0f },
	{ "tad_rsp_msh_out_retry_exlmn", 0x10 },
	{ "tad_rsp_msh_out_retry_mn", 0x11 },
	{ "tad_rsp_msh_out_exlmn", 0x12 },
	{ "tad_rsp_msh_out_mn", 0x13 },
	{ "tad_snp_msh_out_any", 0x14 },
	{ "tad_snp_msh_out_mn", 0x15 },
	{ "tad_snp_msh_out_exlmn", 0x16 },
	{ "tad_dat_msh_out_any", 0x17 },
	{ "tad_dat_msh_out_fill", 0x18 },
	{ "tad_dat_msh_out_dss", 0x19 },
	{ "tad_alloc_dtg", 0x1a },
	{ "tad_alloc_ltg", 0x1b },
	{ "tad_alloc_any", 0x1c },
	{ "tad_hit_dtg", 0x1d },
	{ "tad_hit_ltg", 0x1e },
	{ "tad_hit_any", 0x1f },
	{ "tad_tag_rd", 0x20 },
	{ "tad_dat_rd", 0x21 },
	{ "tad_dat_rd_byp", 0x22 },
	{ "tad_ifb_occ", 0x23 },
	{ "tad_req_occ", 0x24 },
	{ }
};

static const struct event_name odyssey_names[] = {
	{ "tad_req_msh_in_exlmn", 0x03 },
	{ "tad_alloc_dtg", 0x1a },
	{ "tad_alloc_ltg", 0x1b },
	{ "tad_alloc_any", 0x1c },
	{ "tad_hit_dtg", 0x1d },
	{ "tad_hit_ltg", 0x1e },
	{ "tad_hit_any", 0x1f },
	{ "tad_tag_rd", 0x20 },
	{ "tad_tot_cycle", 0xff },
	{ }
};

/* Programmed event n has the code n + 1; the filter suits 0x1a to 0x20. */
static const struct filter filters[] = {
	{ "partid_en=1,partid=5", 0x1a - 1, { .partid = 5 }, { .partid = 4 }, false },
	{ "partid_en=1,partid=0", 0x1c - 1, { .partid = 0 }, { .partid = 256 }, false },
	{ "partid_en=1,partid=511", 0x1f - 1, { .partid = 511 }, { .partid = 255 }, false },
	{ }
};

static const char *const invalid[] = {
	"event=0x1c,partid=5",
	"event=0x19,partid_en=1,partid=5",
	"event=0x21,partid_en=1",
	NULL
};

static void describe_tad(struct device *dev)
{
	device_add_format(dev, "event", "config:0-7");
	if (!drivers_in_tree()) {
		device_add_format(dev, "partid", "config1:0-8");
		device_add_format(dev, "partid_en", "config1:9");
		dev->filters = filters;
		dev->invalid = invalid;
	}

	if (!strcmp(dev->model->info.variant, "odyssey")) {
		dev->identifier = "marvell_odyssey_tad";
		device_add_names(dev, odyssey_names, TERMS, NULL);
		device_add_event(&dev->unnamed, device_event(dev, 0x25, "event=0x25"));
	} else {
		dev->identifier = "marvell_cn10k_tad";
		device_add_names(dev, cn10k_names, TERMS, NULL);
		device_add_alias(dev, "tad_none", device_event(dev, 0, TERMS, 0UL))->silent = true;
	}
	for (uint64_t code = 1; code <= LAST_COMMON_CODE; code++)
		device_add_event(&dev->programmed, device_event(dev, code, TERMS, code));
}

DEVICE_KIND("tad", describe_tad)
