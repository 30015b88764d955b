// SPDX-License-Identifier: GPL-2.0-only
/* Marvell DDR controllers */
#include <string.h>

#include "device.h"

static const struct event_name common_names[] = {
	{ "ddr_hif_rd_or_wr_access", 0x01 },
	{ "ddr_hif_wr_access", 0x02 },
	{ "ddr_hif_rd_access", 0x03 },
	{ "ddr_hif_rmw_access", 0x04 },
	{ "ddr_hif_pri_rdaccess", 0x05 },
	{ "ddr_rd_bypass_access", 0x06 },
	{ "ddr_act_bypass_access", 0x07 },
	{ "ddr_hpri_sched_rd_crit_access", 0x0a },
	{ "ddr_lpri_sched_rd_crit_access", 0x0b },
	{ "ddr_wr_trxn_crit_access", 0x0c },
	{ "ddr_cam_active_access", 0x0d },
	{ "ddr_cam_rd_or_wr_access", 0x0e },
	{ "ddr_cam_rd_active_access", 0x0f },
	{ "ddr_cam_read", 0x10 },
	{ "ddr_cam_write", 0x11 },
	{ "ddr_cam_mwr", 0x12 },
	{ "ddr_precharge", 0x13 },
	{ "ddr_precharge_for_rdwr", 0x14 },
	{ "ddr_precharge_for_other", 0x15 },
	{ "ddr_rdwr_transitions", 0x16 },
	{ "ddr_write_combine", 0x17 },
	{ "ddr_war_hazard", 0x18 },
	{ "ddr_raw_hazard", 0x19 },
	{ "ddr_waw_hazard", 0x1a },
	{ "ddr_enter_selfref", 0x1b },
	{ "ddr_enter_powerdown", 0x1f },
	{ "ddr_refresh", 0x27 },
	{ "ddr_crit_ref", 0x28 },
	{ "ddr_spec_ref", 0x29 },
	{ "ddr_load_mode", 0x2a },
	{ }
};

static const struct event_name before_cn20k_names[] = {
	{ "ddr_enter_mpsm", 0x23 },
	{ "ddr_zqcl", 0x2b },
	{ "ddr_cam_wr_access", 0x2c },
	{ "ddr_bsm_alloc", 0x2f },
	{ "ddr_bsm_starvation", 0x30 },
	{ "ddr_win_limit_reached_rd", 0x31 },
	{ "ddr_win_limit_reached_wr", 0x32 },
	{ "ddr_dqsosc_mpc", 0x33 },
	{ "ddr_dqsosc_mrr", 0x34 },
	{ "ddr_tcr_mrr", 0x35 },
	{ "ddr_zqstart", 0x36 },
	{ "ddr_zqlatch", 0x37 },
	{ }
};

static const struct event_name after_cn10k_names[] = {
	{ "ddr_dfi_wr_data_access", 0x08 },
	{ "ddr_dfi_rd_data_access", 0x09 },
	{ "ddr_dfi_cycles", 0x2d },
	{ }
};

static const struct event_name cn10k_names[] = {
	{ "ddr_dif_wr_data_access", 0x08 },
	{ "ddr_dif_rd_data_access", 0x09 },
	{ "ddr_hpr_req_with_nocredit", 0x2d },
	{ "ddr_lpr_req_with_nocredit", 0x2e },
	{ }
};

static const struct event_name odyssey_names[] = {
	{ "ddr_retry_fifo_full", 0x2e },
	{ "ddr_dfi_parity_poison", 0x38 },
	{ "ddr_wr_crc_error", 0x39 },
	{ "ddr_capar_error", 0x3a },
	{ "ddr_rd_crc_error", 0x3b },
	{ "ddr_rd_uc_ecc_error", 0x3c },
	{ "ddr_dfi_cmd_is_retry", 0x3d },
	{ }
};

static const struct event_name cn20k_names[] = {
	{ "ddr_cas_ws", 0x24 },
	{ "ddr_cas_ws_off", 0x25 },
	{ "ddr_cas_wck_sus", 0x26 },
	{ "ddr_rfm", 0x2b },
	{ "ddr_enter_dsm", 0x2c },
	{ "ddr_win_limit_reached_rd", 0x2e },
	{ "ddr_win_limit_reached_wr", 0x2f },
	{ "ddr_dqsosc_mpc", 0x30 },
	{ "ddr_dqsosc_mrr", 0x31 },
	{ "ddr_tcr_mrr", 0x32 },
	{ "ddr_write32", 0x3a },
	{ "ddr_write16", 0x3b },
	{ "ddr_read32", 0x3c },
	{ "ddr_read16", 0x3d },
	{ "ddr_zqlatch", 0x3e },
	{ "ddr_zqstart", 0x3f },
	{ }
};

static const struct event_name fixed_names[] = {
	{ "ddr_ddr_writes", 100 },
	{ "ddr_ddr_reads", 101 },
	{ }
};

#define NEVER_VALID "event=0", "event=28", "event=34", "event=64", "event=99", "event=102", \
		    "event=0x101", "event=0x164"

static const struct variant {
	const char *name, *identifier;
	const struct event_name *names[5];
	unsigned int unnamed;
	const char *invalid[12];
} variants[] = {
	{
		"cn10k", "marvell_cn10k_ddr",
		{ common_names, before_cn20k_names, cn10k_names },
		36, { NEVER_VALID, "event=56", "event=61", "event=62" },
	}, {
		"odyssey", "marvell_odyssey_ddr",
		{ common_names, before_cn20k_names, after_cn10k_names, odyssey_names },
		38, { NEVER_VALID, "event=62", "event=63" },
	}, {
		"cn20k", "marvell_cn20k_ddr",
		{ common_names, after_cn10k_names, cn20k_names },
		55, { NEVER_VALID, "event=56", "event=57" },
	},
};

static void describe_ddr(struct device *dev)
{
	const struct variant *variant = variants;

	while (strcmp(variant->name, dev->model->info.variant))
		REQUIRE(++variant < variants + ARRAY_SIZE(variants));

	dev->identifier = variant->identifier;
	dev->invalid = variant->invalid;
	dev->max_rate = 5600000000;
	dev->sticks = true;
	device_add_format(dev, "event", "config:0-8");

	for (const struct event_name *const *names = variant->names; *names; names++)
		device_add_names(dev, *names, "event=0x%02lx", &dev->programmed);
	device_add_names(dev, fixed_names, "event=0x%02lx", &dev->fixed);
	device_add_event(&dev->unnamed,
			 device_event(dev, variant->unnamed, "event=%u", variant->unnamed));
}

DEVICE_KIND("marvell-ddr", describe_ddr)
