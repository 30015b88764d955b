// SPDX-License-Identifier: GPL-2.0-only
/*
 * Events that are whole configs, under terms of the vendor's own naming, one of them with
 * another step than the rest. Counts are sums of registers that saturate.
 */
#include "mmio_pmu.h"

#define COMMAND		MPMU_REG32(0x000)
#define SELECT(bits)	MPMU_ARRAY32(0x010, 4, .mask = (bits))

MPMU_LIST(struct mpmu_event, configs_events, {
	{ "cycles", 0x01 },
	{ "activates", 0x02 },
	{ "precharges", 0x03 },
	{ "refreshes", 0x04 },
	{ "reads", 0x10, .terms = "umask=0x01" },
	{ "writes", 0x10, .terms = "umask=0x02" },
	{ "partial_writes", 0x10, .terms = "umask=0x04" },
	{ "commands", 0x10, .terms = "umask=0x07" },
	{ "busy_cycles", 0x10, .terms = "umask=0x20", .multiplier = 4 },
	{ "reads_that_found_another_row_open_in_their_bank_and_had_to_wait", 0x11,
	  .terms = "umask=0x80" },
});

MPMU_LIST(struct mpmu_field, configs_fields, {
	{ MPMU_FORMAT("mc_eventid", 0, 7, 0), .to = SELECT(GENMASK(6, 0)), .picks_event = true },
	{ MPMU_FORMAT("umask", 0, 15, 8), .to = SELECT(GENMASK(15, 8)) },
});

static const u32 second_rank[] = { 0x180, 0 };

/* Each rank has a count of narrow beats, and one of wide beats. */
static const u32 other_beats[] = { 0x114, 0x190, 0x194, 0 };
static const u32 bytes_in_beat[] = { 32, 64, 32, 64 };

MPMU_LIST(struct mpmu_fixed, configs_fixed, {
	{
		.event = { "bytes", 0x80 },
		.counter = { .value = MPMU_REG32(0x110), .width = 32, .plus = other_beats,
			     .weights = bytes_in_beat },
	},
});

MPMU_LIST(struct mpmu_write, start, { { COMMAND, BIT(0) } });
MPMU_LIST(struct mpmu_write, stop, { { COMMAND, BIT(1) } });
MPMU_LIST(struct mpmu_write, zero, { { COMMAND, BIT(2) }, { COMMAND, BIT(0) } });

static const struct mpmu_desc configs = {
	.name = "configs",
	.identifier = "shape_configs",
	.window = 0x198,
	.fields = configs_fields,
	.events = configs_events,
	.counter = { .value = MPMU_ARRAY32(0x100, 4), .width = 32, .plus = second_rank },
	.banks = { { .count = 4 } },
	.fixed = configs_fixed,
	.gate = { MPMU_BIT, .on = SELECT(BIT(31)) },
	.start = start,
	.stop = stop,
	.restart = { .hold = stop, .zero = zero, .fixed = true },
	.max_rate = BIT_ULL(30),
};

static const struct of_device_id configs_of_ids[] = {
	{ .compatible = "example,configs-pmu", .data = &configs },
	{ }
};
MODULE_DEVICE_TABLE(of, configs_of_ids);

module_mpmu_driver(.of_ids = configs_of_ids);
MODULE_DESCRIPTION("Reference shape: events as configs, and sums that saturate");
MODULE_LICENSE("GPL");
