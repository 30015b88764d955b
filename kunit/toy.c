// SPDX-License-Identifier: GPL-2.0-only
/* The toy's behaviour, which never looks at its table; and then that table. */
#include "toy.h"

#define SELECT_EVENT	GENMASK(7, 0)
#define SELECT_ENABLE	BIT(31)
#define DIRT		0x12345

struct toy toy;

static u64 maximum(void)
{
	return GENMASK_ULL(toy.traits.width - 1, 0);
}

static bool is_counting(const struct toy_slice *slice, unsigned int n)
{
	if ((toy.traits.global && !slice->global) || slice->held & BIT_ULL(n))
		return false;
	if (toy.traits.gate == MPMU_SET_CLEAR)
		return slice->enabled & BIT_ULL(n);
	return toy.traits.gate != MPMU_BIT || slice->select[n] & SELECT_ENABLE;
}

void toy_inject_slice(unsigned int nr, u64 event, u64 count, u64 attributes)
{
	struct toy_slice *slice = &toy.slice[nr];

	if (event == TOY_FREE_RUNNING)
		slice->free_running += count;
	for (unsigned int n = 0; n < toy.traits.counters; n++) {
		bool wraps = count > maximum() - slice->count[n];

		if (!is_counting(slice, n) || FIELD_GET(SELECT_EVENT, slice->select[n]) != event ||
		    (slice->tag[n] && TOY_TAG(slice->tag[n]) != (attributes & TOY_TAG(0xff))) ||
		    (slice->rank && TOY_RANK(slice->rank) != (attributes & TOY_RANK(0xff))))
			continue;
		slice->count[n] = (slice->count[n] + count) & maximum();
		if (wraps && toy.traits.sticks)
			slice->count[n] = maximum();
		else if (wraps)
			slice->flags |= BIT_ULL(n);
	}
}

void toy_inject(u64 event, u64 count, u64 attributes)
{
	toy_inject_slice(0, event, count, attributes);
}

void toy_flow(u32 offset, bool write)
{
	for (u64 event = 1; event < 64; event++)
		toy_inject(event, 1, 0);
	toy.flowed++;
}

u64 *toy_counter(u64 event)
{
	unsigned int n = 0;

	while (FIELD_GET(SELECT_EVENT, toy.slice[0].select[n]) != event)
		KUNIT_ASSERT_LT(rig->test, ++n, toy.traits.counters);
	return &toy.slice[0].count[n];
}

/* As a crashed kernel would leave it */
void toy_dirty(void)
{
	for (struct toy_slice *slice = toy.slice; slice < toy.slice + RIG_SLICES; slice++) {
		for (unsigned int n = 0; n < toy.traits.counters; n++) {
			slice->count[n] = (DIRT + n) & maximum();
			slice->select[n] = SELECT_ENABLE | (n + 1);
			slice->tag[n] = 0xee;
		}
		slice->enabled = GENMASK_ULL(toy.traits.counters - 1, 0);
		slice->unmasked = slice->enabled;
		slice->flags = slice->enabled;
		slice->free_running = DIRT;
		slice->rank = 0xee;
		slice->global = true;
	}
}

static bool read_count(u64 count, u32 offset, unsigned int size, u64 *value)
{
	*value = size == 8 ? count : (u32)(count >> offset % 8 * 8);
	return size == (toy.traits.only_32bit ? 4 : 8);
}

static bool program(struct toy_slice *slice, u32 *reg, u64 value)
{
	if (!(toy.traits.needs_stop && slice->global))
		*reg = value;
	return true;
}

static bool write_bitmap(struct toy_slice *slice, u32 offset, u64 value)
{
	unsigned int shift = offset % 8 * 8;

	switch (round_down(offset, 8)) {
	case TOY_SET:
		slice->enabled |= value << shift;
		return true;
	case TOY_CLEAR:
		slice->enabled &= ~(value << shift);
		return true;
	case TOY_UNMASK:
		slice->unmasked |= value << shift;
		return true;
	case TOY_MASK:
		slice->unmasked &= ~(value << shift);
		return true;
	case TOY_FLAGS:
		slice->flags &= ~((toy.traits.zero_clears ? (u32)~value : value) << shift);
		return true;
	}
	return false;
}

static bool strobe(struct toy_slice *slice, u32 offset, u64 value)
{
	for (unsigned int n = 0; n < toy.traits.counters; n++) {
		if (toy.traits.own_strobes && n != offset % 0x100 / 4)
			continue;
		slice->held |= BIT_ULL(n);
		if (offset >= TOY_RESTART) {
			slice->held &= ~BIT_ULL(n);
			slice->count[n] = 0;
		}
	}
	return toy.traits.sticks && value == 1;
}

static bool write_register(struct toy_slice *slice, u32 offset, u64 value)
{
	unsigned int n = offset % 0x100 / 4;

	if (offset >= TOY_HOLD)
		return offset < TOY_END && strobe(slice, offset, value);
	if (offset >= TOY_SET)
		return write_bitmap(slice, offset, value);
	if (offset == TOY_GLOBAL) {
		slice->global = value;
		return toy.traits.global;
	}
	if (offset == TOY_RANK_FILTER)
		return program(slice, &slice->rank, value);
	if (offset < TOY_SELECT || offset > TOY_RANK_FILTER || n >= toy.traits.counters)
		return false;
	if (offset >= TOY_TAG_FILTER)
		return program(slice, &slice->tag[n], value);
	if (toy.traits.select_disturbs)
		slice->count[n] = (slice->count[n] + DIRT) & maximum();
	return program(slice, &slice->select[n], value);
}

static bool access(unsigned int nr, u32 offset, unsigned int size, u64 *value, bool write)
{
	struct toy_slice *slice = &toy.slice[nr];
	bool implemented = size == 4;

	if (write)
		implemented &= write_register(slice, offset, *value);
	else if (offset < 8 * toy.traits.counters)
		implemented = read_count(slice->count[offset / 8], offset, size, value);
	else if (round_down(offset, 8) == TOY_FIXED_COUNT)
		implemented = read_count(slice->free_running, offset, size, value);
	else if (round_down(offset, 8) == TOY_FLAGS)
		*value = (u32)(slice->flags >> offset % 8 * 8);
	else
		implemented = false;

	if (toy.after_access)
		toy.after_access(offset, write);
	return implemented;
}

static const struct mpmu_field fields[] = {
	{ MPMU_FORMAT("event", 0, 8, 0), .to = MPMU_ARRAY32(TOY_SELECT, 4, .mask = SELECT_EVENT) },
	{ MPMU_FORMAT("tag", 1, 7, 0), .to = MPMU_ARRAY32(TOY_TAG_FILTER, 4) },
	{ MPMU_FORMAT("rank", 1, 15, 8), .to = MPMU_REG32(TOY_RANK_FILTER) },
	{ }
};

static const struct mpmu_fixed fixed[] = {
	{
		.event = { "free", TOY_FREE_RUNNING },
		.counter = { MPMU_REG64(TOY_FIXED_COUNT), 64 },
		.index = TOY_MOST_COUNTERS,
	},
	{ }
};

static const struct mpmu_gate gates[] = {
	[MPMU_ZERO_SELECT] = { MPMU_ZERO_SELECT },
	[MPMU_BIT] = { MPMU_BIT, MPMU_ARRAY32(TOY_SELECT, 4, .mask = SELECT_ENABLE) },
	[MPMU_SET_CLEAR] = { MPMU_SET_CLEAR, MPMU_REG32(TOY_SET), MPMU_REG32(TOY_CLEAR) },
};

void __toy_describe(const struct toy_traits *traits)
{
	struct mpmu_desc *desc = &rig->pmu.desc;

	memset(&toy, 0, sizeof(toy));
	toy.traits = *traits;
	toy.traits.counters = traits->counters ?: 4;
	toy.traits.width = traits->width ?: 64;
	toy_dirty();

	rig->access = access;
	rig->pmu.nr_slices = traits->slices ?: 1;
	rig->pmu.interrupts = traits->interrupts;
	rig->pmu.cautious = traits->cautious;
	*desc = (struct mpmu_desc){
		.name = "toy",
		.identifier = "toy",
		.window = TOY_END,
		.only_32bit = traits->only_32bit,
		.counter = { MPMU_ARRAY64(TOY_COUNT, 8), toy.traits.width },
		.banks = { { .count = toy.traits.counters } },
		.fixed = fixed,
		.fields = fields,
		.gate = gates[traits->gate],
		.max_rate = 1000,
	};
	if (traits->global)
		desc->global = (struct mpmu_reg)MPMU_REG32(TOY_GLOBAL, .mask = BIT(0));
	if (traits->interrupts)
		desc->overflow = (struct mpmu_overflow){
			MPMU_REG32(TOY_UNMASK), MPMU_REG32(TOY_MASK), MPMU_REG32(TOY_FLAGS),
			traits->zero_clears,
		};
	if (traits->sticks)
		desc->restart = (struct mpmu_restart){
			MPMU_ARRAY32(TOY_HOLD, traits->own_strobes ? 4 : 0),
			MPMU_ARRAY32(TOY_RESTART, traits->own_strobes ? 4 : 0),
		};
}
