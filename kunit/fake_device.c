// SPDX-License-Identifier: GPL-2.0-only
/* The fake's behaviour, which never looks at its table; and then that table. */
#include "fake_device.h"

#define SELECT_EVENT	GENMASK(7, 0)
#define SELECT_ENABLE	BIT(31)
#define DIRT		0x12345

struct fake fake;

static u64 maximum(void)
{
	return GENMASK_ULL(fake.traits.width - 1, 0);
}

static bool is_counting(const struct fake_slice *slice, unsigned int n)
{
	if ((fake.traits.global && !slice->global) || slice->held & BIT_ULL(n))
		return false;
	if (fake.traits.gate == MPMU_SET_CLEAR)
		return slice->enabled & BIT_ULL(n);
	return fake.traits.gate != MPMU_BIT || slice->select[n] & SELECT_ENABLE;
}

void fake_inject_slice(unsigned int nr, u64 event, u64 count, u64 attributes)
{
	struct fake_slice *slice = &fake.slice[nr];

	if (event == FAKE_FREE_RUNNING)
		slice->free_running += count;
	for (unsigned int n = 0; n < fake.traits.counters; n++) {
		bool wraps = count > maximum() - slice->count[n];

		if (!is_counting(slice, n) || FIELD_GET(SELECT_EVENT, slice->select[n]) != event ||
		    (slice->tag[n] && FAKE_TAG(slice->tag[n]) != (attributes & FAKE_TAG(0xff))) ||
		    (slice->rank && FAKE_RANK(slice->rank) != (attributes & FAKE_RANK(0xff))))
			continue;
		slice->count[n] = (slice->count[n] + count) & maximum();
		if (wraps && fake.traits.saturates)
			slice->count[n] = maximum();
		else if (wraps)
			slice->flags |= BIT_ULL(n);
	}
}

void fake_inject(u64 event, u64 count, u64 attributes)
{
	fake_inject_slice(0, event, count, attributes);
}

void fake_flow(u32 offset, bool write)
{
	for (u64 event = 1; event < 64; event++)
		fake_inject(event, 1, 0);
	fake.flowed++;
}

u64 *fake_counter(u64 event)
{
	unsigned int n = 0;

	while (FIELD_GET(SELECT_EVENT, fake.slice[0].select[n]) != event)
		KUNIT_ASSERT_LT(fixture->test, ++n, fake.traits.counters);
	return &fake.slice[0].count[n];
}

/* As a crashed kernel would leave it */
void fake_dirty(void)
{
	for (struct fake_slice *slice = fake.slice; slice < fake.slice + FIXTURE_SLICES; slice++) {
		for (unsigned int n = 0; n < fake.traits.counters; n++) {
			slice->count[n] = (DIRT + n) & maximum();
			slice->select[n] = SELECT_ENABLE | (n + 1);
			slice->tag[n] = 0xee;
		}
		slice->enabled = GENMASK_ULL(fake.traits.counters - 1, 0);
		slice->unmasked = slice->enabled;
		slice->flags = slice->enabled;
		slice->free_running = DIRT;
		slice->rank = 0xee;
		slice->global = true;
	}
}

void fake_reset(void)
{
	memset(fake.slice, 0, sizeof(fake.slice));
}

static u32 read_control(const struct fake_slice *slice, u32 offset)
{
	unsigned int n = offset % 0x100 / 4;

	if (offset == FAKE_GLOBAL)
		return slice->global;
	if (offset == FAKE_RANK_FILTER)
		return slice->rank;
	return offset >= FAKE_TAG_FILTER ? slice->tag[n] : slice->select[n];
}

static bool read_count(u64 count, u32 offset, unsigned int size, u64 *value)
{
	*value = size == 8 ? count : (u32)(count >> offset % 8 * 8);
	return size == (fake.traits.only_32bit ? 4 : 8);
}

static bool program(struct fake_slice *slice, u32 *reg, u64 value)
{
	if (!(fake.traits.needs_stop && slice->global))
		*reg = value;
	return true;
}

static bool write_bitmap(struct fake_slice *slice, u32 offset, u64 value)
{
	unsigned int shift = offset % 8 * 8;

	switch (round_down(offset, 8)) {
	case FAKE_SET:
		slice->enabled |= value << shift;
		return true;
	case FAKE_CLEAR:
		for (unsigned int n = 0; fake.traits.stop_clears && n < fake.traits.counters; n++)
			if (slice->enabled & value << shift & BIT_ULL(n))
				slice->count[n] = 0;
		slice->enabled &= ~(value << shift);
		return true;
	case FAKE_UNMASK:
		slice->unmasked |= value << shift;
		return true;
	case FAKE_MASK:
		slice->unmasked &= ~(value << shift);
		return true;
	case FAKE_FLAGS:
		slice->flags &= ~((fake.traits.zero_clears ? (u32)~value : value) << shift);
		return true;
	}
	return false;
}

static bool strobe(struct fake_slice *slice, u32 offset, u64 value)
{
	for (unsigned int n = 0; n < fake.traits.counters; n++) {
		if (fake.traits.own_strobes && n != offset % 0x100 / 4)
			continue;
		slice->held |= BIT_ULL(n);
		if (offset >= FAKE_RESTART) {
			slice->held &= ~BIT_ULL(n);
			if (!fake.traits.spares_stopped || slice->select[n] & SELECT_ENABLE)
				slice->count[n] = 0;
		}
	}
	return fake.traits.saturates && value == 1;
}

static bool write_register(struct fake_slice *slice, u32 offset, u64 value)
{
	unsigned int n = offset % 0x100 / 4;

	if (offset >= FAKE_HOLD)
		return offset < FAKE_END && strobe(slice, offset, value);
	if (offset >= FAKE_SET)
		return write_bitmap(slice, offset, value);
	if (offset == FAKE_GLOBAL) {
		slice->global = value;
		return fake.traits.global;
	}
	if (offset == FAKE_RANK_FILTER)
		return program(slice, &slice->rank, value);
	if (offset < FAKE_SELECT || offset > FAKE_RANK_FILTER || n >= fake.traits.counters)
		return false;
	if (offset >= FAKE_TAG_FILTER)
		return program(slice, &slice->tag[n], value);
	if (fake.traits.select_disturbs)
		slice->count[n] = (slice->count[n] + DIRT) & maximum();
	return program(slice, &slice->select[n], value);
}

static bool access(unsigned int nr, u32 offset, unsigned int size, u64 *value, bool write)
{
	struct fake_slice *slice = &fake.slice[nr];
	bool implemented = size == 4;

	if (fake.dead) {
		*value = GENMASK_ULL(8 * size - 1, 0);
		return true;
	}
	if (write)
		implemented &= write_register(slice, offset, *value);
	else if (offset < 8 * fake.traits.counters)
		implemented = read_count(slice->count[offset / 8], offset, size, value);
	else if (round_down(offset, 8) == FAKE_FIXED_COUNT)
		implemented = read_count(slice->free_running, offset, size, value);
	else if (round_down(offset, 8) == FAKE_FLAGS)
		*value = (u32)(slice->flags >> offset % 8 * 8);
	else if (offset >= FAKE_SELECT && offset <= FAKE_GLOBAL)
		*value = read_control(slice, offset);
	else
		implemented = false;

	if (fake.after_access)
		fake.after_access(offset, write);
	return implemented;
}

static const struct mpmu_field fields[] = {
	{ MPMU_FORMAT("event", 0, 8, 0), .to = MPMU_ARRAY32(FAKE_SELECT, 4, .mask = SELECT_EVENT) },
	{ MPMU_FORMAT("tag", 1, 7, 0), .to = MPMU_ARRAY32(FAKE_TAG_FILTER, 4) },
	{ MPMU_FORMAT("rank", 1, 15, 8), .to = MPMU_REG32(FAKE_RANK_FILTER) },
	{ }
};

static const struct mpmu_fixed fixed[] = {
	{
		.event = { "free", FAKE_FREE_RUNNING },
		.counter = { MPMU_REG64(FAKE_FIXED_COUNT), 64 },
		.index = FAKE_MOST_COUNTERS,
	},
	{ }
};

static const struct mpmu_gate gates[] = {
	[MPMU_ZERO_SELECT] = { MPMU_ZERO_SELECT },
	[MPMU_BIT] = { MPMU_BIT, MPMU_ARRAY32(FAKE_SELECT, 4, .mask = SELECT_ENABLE) },
	[MPMU_SET_CLEAR] = { MPMU_SET_CLEAR, MPMU_REG32(FAKE_SET), MPMU_REG32(FAKE_CLEAR) },
};

MPMU_LIST(struct mpmu_region, slice_ranges, { { MPMU_SLICES } });
MPMU_LIST(struct mpmu_write, hold_all, { { MPMU_REG32(FAKE_HOLD), 1 } });
MPMU_LIST(struct mpmu_write, zero_all, { { MPMU_REG32(FAKE_RESTART), 1 } });
MPMU_LIST(struct mpmu_write, hold_one, { { MPMU_ARRAY32(FAKE_HOLD, 4), 1 } });
MPMU_LIST(struct mpmu_write, zero_one, { { MPMU_ARRAY32(FAKE_RESTART, 4), 1 } });

void __fake_describe(const struct fake_traits *traits)
{
	struct mpmu_desc *desc = &fixture->desc;

	memset(&fake, 0, sizeof(fake));
	fake.traits = *traits;
	fake.traits.counters = traits->counters ?: 4;
	fake.traits.width = traits->width ?: 64;
	fake_dirty();

	fixture->access = access;
	fixture->nr_slices = traits->slices ?: 1;
	fixture->pmu.has_irq = traits->interrupts;
	*desc = (struct mpmu_desc){
		.name = "fake",
		.identifier = "fake",
		.window = FAKE_END,
		.only_32bit = traits->only_32bit,
		.counter = { MPMU_ARRAY64(FAKE_COUNT, 8), fake.traits.width },
		.banks = { { .count = fake.traits.counters } },
		.fixed = fixed,
		.fields = fields,
		.gate = gates[traits->gate],
		.max_rate = 1000,
	};
	if (traits->slices)
		desc->regions = slice_ranges;
	if (traits->global)
		desc->global = (struct mpmu_reg)MPMU_REG32(FAKE_GLOBAL, .mask = BIT(0));
	if (traits->interrupts)
		desc->overflow = (struct mpmu_overflow){
			MPMU_REG32(FAKE_UNMASK), MPMU_REG32(FAKE_MASK), MPMU_REG32(FAKE_FLAGS),
			traits->zero_clears,
		};
	if (traits->saturates)
		desc->restart = traits->own_strobes ?
			(struct mpmu_restart){ hold_one, zero_one } :
			(struct mpmu_restart){ hold_all, zero_all };
}
