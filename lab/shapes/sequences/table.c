// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sequences of writes in place of gates: to start and stop the device, to zero
 * counters that saturate, and to park a counter that has no enable bit.
 */
#include "mmio_pmu.h"

#define COMMAND		MPMU_REG32(0x000)
#define STARTED		MPMU_REG32(0x004, .mask = BIT(0))
#define POWER		MPMU_REG32(0x008)
#define SELECT		MPMU_LANES32(0x020, 8, .mask = GENMASK(5, 0))
#define TAG		MPMU_ARRAY32(0x030, 4, .mask = GENMASK(15, 0))

MPMU_LIST(struct mpmu_write, start, { { COMMAND, BIT(0) }, { STARTED, 1, .wait = true } });
MPMU_LIST(struct mpmu_write, stop, { { COMMAND, BIT(1) }, { STARTED, 0, .wait = true } });
MPMU_LIST(struct mpmu_write, zero, {
	{ COMMAND, BIT(2) },
	{ COMMAND, BIT(0) },
	{ STARTED, 1, .wait = true },
});
MPMU_LIST(struct mpmu_write, power_up, { { POWER, 0xa5 } });
MPMU_LIST(struct mpmu_write, power_down, { { POWER, 0 } });
MPMU_LIST(struct mpmu_write, park, { { SELECT, 0x3f }, { TAG, 0 } });

MPMU_LIST(struct mpmu_field, sequences_fields, {
	{ MPMU_FORMAT("event", 0, 6, 0), .to = SELECT, .max = 0x3e },
	{ MPMU_FORMAT("tag", 1, 15, 0), .to = TAG },
});

MPMU_LIST(struct mpmu_fixed, sequences_fixed, {
	{
		.event = { "cycles", 0x40 },
		.counter = { .value = MPMU_REG32(0x018), .width = 40,
			     .high = MPMU_REG32(0x014, .mask = GENMASK(7, 0)) },
	},
});

#define SEQUENCES_DESC								\
	.name = "sequences_{index}", .identifier = "shape_sequences",		\
	.window = 0x50, .max_rate = BIT_ULL(30),				\
	.counter = { .value = MPMU_ARRAY32(0x040, 4), .width = 32 },		\
	.banks = { { .count = 4 } },						\
	.fixed = sequences_fixed, .fields = sequences_fields,			\
	.init = power_up, .exit = power_down,					\
	.start = start, .stop = stop, .on_stop = park,				\
	.restart = { .hold = stop, .zero = zero, .fixed = true }

static const struct mpmu_desc unlocked = { SEQUENCES_DESC };
static const struct mpmu_desc locked = { SEQUENCES_DESC, .stop_to_program = true };

static const struct of_device_id sequences_of_ids[] = {
	{ .compatible = "example,sequences-pmu", .data = &unlocked },
	{ .compatible = "example,locked-sequences-pmu", .data = &locked },
	{ }
};
MODULE_DEVICE_TABLE(of, sequences_of_ids);

module_mpmu_driver(.of_ids = sequences_of_ids);
MODULE_DESCRIPTION("Reference shape: write sequences");
MODULE_LICENSE("GPL");
