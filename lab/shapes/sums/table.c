// SPDX-License-Identifier: GPL-2.0-only
/*
 * Slices from several memory ranges, counts that are the sum of two registers
 * and fill only some of their bits, and a counter whose step is 64 bytes.
 */
#include "mmio_pmu.h"

#define COUNT_BITS	GENMASK_ULL(43, 8)

static const u32 second_rank[] = { 0x180, 0 };
static const u32 second_rank_lines[] = { 0x1a0, 0 };

MPMU_LIST(struct mpmu_region, sums_regions, {
	{ MPMU_SLICES },
	{ MPMU_COMMON, .range = 3, .size = 4 },	/* ends the slices */
});

MPMU_LIST(struct mpmu_field, sums_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0, 4, .mask = GENMASK(6, 0)) },
});

MPMU_LIST(struct mpmu_fixed, sums_fixed, {
	{
		.event = { "bytes", 0x80 },
		.counter = { .value = MPMU_REG64(0x120, .mask = COUNT_BITS), .width = 36,
			     .plus = second_rank_lines, .multiplier = 64 },
	},
});

static const struct mpmu_desc sums = {
	.name = "sums",
	.identifier = "shape_sums",
	.window = 0x1a8,
	.regions = sums_regions,
	.counter = { .value = MPMU_ARRAY64(0x100, 8, .mask = COUNT_BITS), .width = 36,
		     .plus = second_rank },
	.banks = { { .count = 4 } },
	.fixed = sums_fixed,
	.fields = sums_fields,
	.gate = { MPMU_BIT, .on = MPMU_ARRAY32(0, 4, .mask = BIT(31)) },
	.max_rate = BIT_ULL(32),
};

static const struct of_device_id sums_of_ids[] = {
	{ .compatible = "example,sums-pmu", .data = &sums },
	{ }
};
MODULE_DEVICE_TABLE(of, sums_of_ids);

module_mpmu_driver(.of_ids = sums_of_ids);
MODULE_DESCRIPTION("Reference shape: sums and multipliers");
MODULE_LICENSE("GPL");
