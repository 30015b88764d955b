// SPDX-License-Identifier: GPL-2.0-only
/* Tables for picky.map. The probe hook plants the mistake that the device's compatible names. */
#include "mmio_pmu.h"

MPMU_LIST(struct mpmu_event, events, {
	{ "reads", 1 }, { "writes", 2 }, { "snoops", 3 }, { "retries", 4 },
});

MPMU_LIST(struct mpmu_fixed, clock, {
	{ { "cycles", 64 }, { .value = MPMU_REG32(0x180), .width = 32 }, .index = 4 },
});

/* The port filter is only for snoops, which are not the busiest event. */
#define FIELDS(source_at, source_bits, port_at, port_bits) {					\
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0x200, 4, .mask = 0xff) },		\
	{ MPMU_FORMAT("source", 1, 3, 0), .to = MPMU_ARRAY32(source_at, 4, .mask = source_bits) }, \
	{ MPMU_FORMAT("port", 1, 7, 4) },							\
	{ .from = "port", .to = MPMU_ARRAY32(port_at, 4, .mask = port_bits),			\
	  .first_event = 3, .last_event = 3 },							\
}

MPMU_LIST(struct mpmu_field, fields, FIELDS(0x280, 0x0f, 0x280, 0xf0));
MPMU_LIST(struct mpmu_field, crossed_fields, FIELDS(0x280, 0xf0, 0x280, 0x0f));
MPMU_LIST(struct mpmu_field, astray_fields, FIELDS(0x280, 0x0f, 0x380, 0xf0));

MPMU_LIST(struct mpmu_constraint, constraints, { { 3, 3, 0x3 }, { 4, 4, BIT(2) } });
MPMU_LIST(struct mpmu_constraint, one_too_many, { { 3, 3, 0x7 }, { 4, 4, BIT(2) } });
MPMU_LIST(struct mpmu_constraint, one_beside, { { 3, 3, 0x3 }, { 4, 4, BIT(3) } });

#define CLEAR_FLAGS	{ MPMU_REG32(0x020), 0x1f }

MPMU_LIST(struct mpmu_write, init, { { MPMU_REG32(0x000, .mask = BIT(1)), 0 }, CLEAR_FLAGS });
MPMU_LIST(struct mpmu_write, init_that_leaves_freeze, { CLEAR_FLAGS });

static int plant_mistake(struct mpmu_probe *probe)
{
	struct mpmu_desc *desc = probe->desc;
	const char *mistake = "";

	of_property_read_string(probe->dev->of_node, "compatible", &mistake);
	mistake = strchr(mistake, ',') + 1;

	if (!strcmp(mistake, "forgotten"))
		desc->constraints = NULL;
	if (!strcmp(mistake, "wide"))
		desc->constraints = one_too_many;
	if (!strcmp(mistake, "beside"))
		desc->constraints = one_beside;
	if (!strcmp(mistake, "crossed"))
		desc->fields = crossed_fields;
	if (!strcmp(mistake, "astray"))
		desc->fields = astray_fields;
	if (!strcmp(mistake, "clobbers"))
		desc->keep_other_bits = false;
	if (!strcmp(mistake, "offset"))
		desc->counter.value.offset = 0x300;
	if (!strcmp(mistake, "freezes") || !strcmp(mistake, "unlisted") ||
	    !strcmp(mistake, "clobbers"))
		desc->init = init_that_leaves_freeze;
	if (!strcmp(mistake, "unlisted"))
		desc->fixed = NULL;
	return 0;
}

static const struct mpmu_desc picky = {
	.name = "picky_{address}",
	.identifier = "picky",
	.window = 0x400,
	.keep_other_bits = true,
	.fields = fields,
	.events = events,
	.counter = { .value = MPMU_ARRAY32(0x100, 4), .width = 32 },
	.banks = { { .count = 4 } },
	.constraints = constraints,
	.fixed = clock,
	.gate = { MPMU_SET_CLEAR, .on = MPMU_REG32(0x010), .off = MPMU_REG32(0x014) },
	.global = MPMU_REG32(0x000, .mask = BIT(0)),
	.init = init,
	.max_rate = 2ULL * GIGA,
	.probe = plant_mistake,
};

#define WITH(mistake)	{ .compatible = "picky," mistake, .data = &picky }

static const struct of_device_id ids[] = {
	WITH("sound"), WITH("forgotten"), WITH("wide"), WITH("beside"), WITH("crossed"),
	WITH("astray"), WITH("clobbers"), WITH("offset"), WITH("freezes"), WITH("unlisted"),
	{ }
};

module_mpmu_driver(.of_ids = ids);
MODULE_DESCRIPTION("Tables with mistakes in constraints, filters and modes");
MODULE_LICENSE("GPL");
