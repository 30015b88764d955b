// SPDX-License-Identifier: GPL-2.0-only
/*
 * Slices at offsets in one memory range, a second range that writes to them all, and a
 * global gate that exists once. The device has clocks and a reset; see provider.c.
 */
#include "mmio_pmu.h"

enum { SLICES, BROADCAST, CONTROL };

MPMU_LIST(struct mpmu_region, regions_list, {
	[SLICES] = { MPMU_SLICES, .offset = 0x1000, .count = 3, .pitch = 0x1000 },
	[BROADCAST] = { MPMU_BROADCAST, .range = 1 },
	[CONTROL] = { MPMU_COMMON, .offset = 0x100, .size = 4 },
});

MPMU_LIST(struct mpmu_field, regions_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0, 4, .mask = GENMASK(6, 0)) },
});

MPMU_LIST(struct mpmu_fixed, regions_fixed, {
	{
		.event = { "cycles", 0x80, .one_slice = true },
		.counter = { .value = MPMU_REG64(0x120), .width = 64 },
	},
});

/* Firmware does not give the last. */
static const char *const regions_clocks[] = { "bus", "count", "trace", NULL };

static const struct mpmu_desc regions = {
	.name = "regions",
	.identifier = "shape_regions",
	.clocks = regions_clocks,
	.reset = "pmu",
	.window = 0x128,
	.regions = regions_list,
	.fields = regions_fields,
	.counter = { .value = MPMU_ARRAY64(0x100, 8), .width = 64 },
	.banks = { { .count = 4 } },
	.fixed = regions_fixed,
	.gate = { MPMU_BIT, .on = MPMU_ARRAY32(0, 4, .mask = BIT(31)) },
	.global = MPMU_REG32(0, .mask = BIT(0), .page = CONTROL),
};

static const struct of_device_id regions_of_ids[] = {
	{ .compatible = "example,regions-pmu", .data = &regions },
	{ }
};
MODULE_DEVICE_TABLE(of, regions_of_ids);

module_mpmu_driver(.of_ids = regions_of_ids);
MODULE_DESCRIPTION("Reference shape: regions, clocks and a reset");
MODULE_LICENSE("GPL");
