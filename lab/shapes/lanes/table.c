// SPDX-License-Identifier: GPL-2.0-only
/*
 * Several counters' fields in one register, among bits that are someone else's.
 * Gates and a filter are inverted, and filters set enable bits of their own.
 */
#include "mmio_pmu.h"

#define CONTROL(...)	MPMU_REG32(0x000, __VA_ARGS__)
#define FILTER(...)	MPMU_ARRAY32(0x040, 4, __VA_ARGS__)

MPMU_LIST(struct mpmu_event, lanes_events, {
	{ "Read_Hit", 0x01 },
	{ "READ_MISS", 0x02 },
});

MPMU_LIST(struct mpmu_field, lanes_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0),
	  .to = MPMU_LANES32(0x010, 12, .lanes = 2, .stride = 8, .mask = GENMASK(7, 0)) },
	{ MPMU_FORMAT("ports", 1, 7, 0), .to = FILTER(.mask = GENMASK(7, 0), .invert = true),
	  .if_zero = 0xff },
	{ MPMU_FORMAT("length", 1, 11, 8), .to = FILTER(.mask = GENMASK(15, 12)),
	  .min = 2, .max = 9 },
	{ .from = "length", .to = FILTER(.mask = BIT(8)), .if_set = 1 },
	{ MPMU_FORMAT("reads", 1, 12, 12), .to = FILTER(.mask = GENMASK(17, 16)),
	  .if_set = 1, .excludes = "writes" },
	{ MPMU_FORMAT("writes", 1, 13, 13), .to = FILTER(.mask = GENMASK(17, 16)), .if_set = 2 },
	{ MPMU_FORMAT("stream", 1, 23, 16), .to = MPMU_REG32(0x040, .mask = GENMASK(31, 24)) },
	{ .from = "stream", .to = CONTROL(.mask = BIT(20)), .if_set = 1 },
});

MPMU_LIST(struct mpmu_fixed, lanes_fixed, {
	{
		.event = { "Cycles", 0xff },
		.counter = { .value = MPMU_REG64(0x134), .width = 48 },
		.gate = { MPMU_BIT, .on = CONTROL(.mask = BIT(10), .invert = true) },
		.index = 6,
		.any_filter = true,
	},
});

MPMU_LIST(struct mpmu_write, lanes_init, {
	{ MPMU_REG32(0x004, .mask = BIT(3)), 1 },		/* the PMU's clock */
	{ MPMU_REG32(0x030, .mask = GENMASK(6, 0)), 0 },	/* its interrupt mask */
});

static const struct mpmu_desc lanes = {
	.name = "lanes_node{node}",
	.identifier = "shape_lanes",
	.window = 0x13c,
	.only_32bit = true,
	.keep_other_bits = true,
	.counter = { .value = MPMU_ARRAY64(0x104, 8), .width = 48 },
	.banks = { { .count = 6 } },
	.fixed = lanes_fixed,
	.fields = lanes_fields,
	.events = lanes_events,
	.gate = { MPMU_BIT,
		  .on = MPMU_LANES32(0x000, 1, .lanes = 6, .mask = BIT(4), .invert = true) },
	.global = CONTROL(.mask = BIT(16), .invert = true),
	.init = lanes_init,
	.overflow = { .status = MPMU_REG32(0x034), .clear = MPMU_REG32(0x038) },
	.max_rate = BIT_ULL(32),
};

static const struct of_device_id lanes_of_ids[] = {
	{ .compatible = "example,lanes-pmu", .data = &lanes },
	{ }
};
MODULE_DEVICE_TABLE(of, lanes_of_ids);

module_mpmu_driver(.of_ids = lanes_of_ids);
MODULE_DESCRIPTION("Reference shape: lanes and foreign bits");
MODULE_LICENSE("GPL");
