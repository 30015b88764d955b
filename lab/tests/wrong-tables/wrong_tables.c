// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tables for plain.map: a right one, and some with one mistake each that the core
 * cannot see at registration.
 */
#include "mmio_pmu.h"

MPMU_LIST(struct mpmu_event, events, { { "cycles", 1 }, { "reads", 2 } });

MPMU_LIST(struct mpmu_field, fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0x200, 4) },
});

#define GATE(set, clear)	{ MPMU_SET_CLEAR, .on = MPMU_REG32(set), .off = MPMU_REG32(clear) }

#define TABLE(mistake, stride, bits, rate, ...)						\
	{ .compatible = "example," #mistake, .data = &(const struct mpmu_desc){		\
		.name = #mistake, .identifier = "plain", .window = 0x400,		\
		.counter = { .value = MPMU_ARRAY64(0x100, stride), .width = (bits) },	\
		.banks = { { .count = 4 } }, .fields = fields, .events = events,	\
		.global = MPMU_REG32(0x000, .mask = BIT(0)), .max_rate = (rate),	\
		.gate = __VA_ARGS__ } }

static const struct of_device_id ids[] = {
	TABLE(right, 8, 48, 2ULL * GIGA, GATE(0x010, 0x014)),
	TABLE(stride, 16, 48, 2ULL * GIGA, GATE(0x010, 0x014)),
	TABLE(width, 8, 64, 0, GATE(0x010, 0x014)),
	TABLE(swapped, 8, 48, 2ULL * GIGA, GATE(0x014, 0x010)),
	TABLE(kind, 8, 48, 2ULL * GIGA, { MPMU_ZERO_SELECT }),
	TABLE(rate, 8, 48, MEGA, GATE(0x010, 0x014)),
	{ }
};

module_mpmu_driver(.of_ids = ids);
MODULE_DESCRIPTION("Tables with mistakes that only a device shows");
MODULE_LICENSE("GPL");
