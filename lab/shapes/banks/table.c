// SPDX-License-Identifier: GPL-2.0-only
/* A bank in each of two memory ranges, and a hook that changes an event's code and bank. */
#include "mmio_pmu.h"

#define FAR_CODE	BIT(7)
#define FAR_BANK	BIT(8)

MPMU_LIST(struct mpmu_event, banks_events, {
	{ "far_reads", 0x01, .bank = 1 },
	{ "far_writes", 0x02, .bank = 1 },
	{ "far_snoops", FAR_CODE | 0x03 },
	{ "far_retries", FAR_CODE | 0x04 },
});

MPMU_LIST(struct mpmu_field, banks_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_LANES32(0x008, 8, .mask = GENMASK(6, 0)) },
	{ MPMU_FORMAT("far", 0, 8, 8), .picks_bank = true },
	{ MPMU_FORMAT("port", 1, 3, 0), .to = MPMU_REG32(0x000, .mask = GENMASK(11, 8)) },
});

/* The top bit of a code is another way to ask for the far bank. */
static const char *banks_encode(const struct mpmu_desc *desc, u64 *config, const u64 *leader)
{
	if (!(config[0] & FAR_CODE))
		return NULL;
	if (config[0] & FAR_BANK)
		return "the far bank is asked for twice";
	config[0] ^= FAR_CODE | FAR_BANK;
	return NULL;
}

static const struct mpmu_desc banks = {
	.name = "banks",
	.identifier = "shape_banks",
	.window = 0x120,
	.counter = { .value = MPMU_ARRAY64(0x100, 8), .width = 64 },
	.banks = { { .count = 4 }, { .count = 4, .id = 1, .page = 1 } },
	.fields = banks_fields,
	.events = banks_events,
	.gate = { MPMU_BIT, .on = MPMU_LANES32(0x004, 1) },
	.global = MPMU_REG32(0x000, .mask = BIT(0)),
	.encode = banks_encode,
};

static const struct of_device_id banks_of_ids[] = {
	{ .compatible = "example,banks-pmu", .data = &banks },
	{ }
};
MODULE_DEVICE_TABLE(of, banks_of_ids);

module_mpmu_driver(.of_ids = banks_of_ids);
MODULE_DESCRIPTION("Reference shape: banks in two ranges");
MODULE_LICENSE("GPL");
