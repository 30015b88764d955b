// SPDX-License-Identifier: GPL-2.0-only
/*
 * Events that only some counters can count, a term in two pieces, and counts
 * that go down and lie in two halves apart.
 */
#include "mmio_pmu.h"

MPMU_LIST(struct mpmu_event, constraints_events, {
	{ "upper_a", 0xc0 },
	{ "upper_b", 0xc1 },
	{ "upper_c", 0xcf },
	{ "lower_a", 0xd0 },
	{ "lower_b", 0xd1 },
	{ "lower_c", 0xdf },
	{ "first_a", 0xe0 },
	{ "first_b", 0xef },
});

MPMU_LIST(struct mpmu_constraint, constraints_list, {
	{ 0xc0, 0xcf, GENMASK(3, 2) },
	{ 0xd0, 0xdf, GENMASK(1, 0) },
	{ 0xe0, 0xef, BIT(0) },
});

MPMU_LIST(struct mpmu_field, constraints_fields, {
	{ .name = "event", .bits = GENMASK(11, 8) | GENMASK(3, 0),
	  .to = MPMU_ARRAY32(0x010, 4, .mask = GENMASK(19, 16) | GENMASK(3, 0)) },
});

MPMU_LIST(struct mpmu_write, arm, {
	{ MPMU_ARRAY32(0x020, 4), 1 },
});

static const struct mpmu_desc constraints = {
	.name = "constraints",
	.identifier = "shape_constraints",
	.window = 0x214,
	.counter = {
		.value = MPMU_ARRAY32(0x204, 4, .invert = true),
		.high = MPMU_ARRAY32(0x104, 12, .mask = GENMASK(15, 8), .invert = true),
		.width = 40,
	},
	.banks = { { .count = 4 } },
	.fields = constraints_fields,
	.events = constraints_events,
	.constraints = constraints_list,
	.gate = { MPMU_SET_CLEAR, .on = MPMU_REG32(0x000, .mask = GENMASK(11, 8)),
		  .off = MPMU_REG32(0x004, .mask = GENMASK(11, 8)) },
	.on_start = arm,
	.max_rate = BIT_ULL(40),
};

static const struct of_device_id constraints_of_ids[] = {
	{ .compatible = "example,constraints-pmu", .data = &constraints },
	{ }
};
MODULE_DEVICE_TABLE(of, constraints_of_ids);

module_mpmu_driver(.of_ids = constraints_of_ids);
MODULE_DESCRIPTION("Reference shape: constraints and split counts");
MODULE_LICENSE("GPL");
