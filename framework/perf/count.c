// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading counters, and extending their counts to 64 bits.
 *
 * A counter is never written, as that would lose what it gained since it was read.
 * Only differences between readings count, so a total starts at an arbitrary value.
 */
#include <linux/io-64-nonatomic-lo-hi.h>

#include "trace.h"

/* Two carries into the high half within a few reads are already impossible. */
#define SPLIT_READ_TRIES	8

/* No counter gains this much between two readings, which are at most seconds apart. */
#define IMPLAUSIBLE_GAIN	BIT_ULL(48)

static u32 read_32(struct mpmu *pmu, void __iomem *addr)
{
	u32 value = readl(addr);

	trace_mmio_pmu_access(pmu, addr, sizeof(value), false, value);
	return value;
}

static u64 read_64(struct mpmu *pmu, void __iomem *addr)
{
	u64 value = readq(addr);

	trace_mmio_pmu_access(pmu, addr, sizeof(value), false, value);
	return value;
}

static void check_all_ones(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			   const struct mpmu_part *part)
{
	const struct mpmu_layout *layout = counter->layout;

	mpmu_check_all_ones(pmu, layout->low.region, (part - counter->parts) / layout->nr_parts);
}

static u64 get_bits(const struct mpmu_loc *loc, u64 value)
{
	return (value & loc->mask) >> __ffs64(loc->mask);
}

/* Read a count that is in two registers, until the high half holds still. */
static u64 read_halves(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
		       const struct mpmu_part *part)
{
	const struct mpmu_layout *layout = counter->layout;
	void __iomem *high_addr = part->addr - layout->low.offset + layout->high.offset;
	u32 high = read_32(pmu, high_addr);

	for (unsigned int try = 0; try < SPLIT_READ_TRIES; try++) {
		u32 low = read_32(pmu, part->addr);
		u32 previous = high;

		high = read_32(pmu, high_addr);
		if ((high ^ previous) & layout->high.mask)
			continue;

		if (low == U32_MAX)
			check_all_ones(pmu, counter, part);
		return get_bits(&layout->high, high) << layout->low_bits | get_bits(&layout->low, low);
	}

	mpmu_fail(pmu, MPMU_COUNT_UNSTABLE);
	return 0;
}

static u64 read_whole(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
		      const struct mpmu_part *part)
{
	const struct mpmu_loc *loc = &counter->layout->low;
	u64 value, all_ones;

	if (loc->size == sizeof(u32)) {
		value = read_32(pmu, part->addr);
		all_ones = U32_MAX;
	} else {
		value = read_64(pmu, part->addr);
		all_ones = U64_MAX;
	}

	if (value == all_ones)
		check_all_ones(pmu, counter, part);
	return get_bits(loc, value);
}

/* Return the value of one count register. It means nothing if the device is down afterwards. */
u64 mpmu_read_part(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
		   const struct mpmu_part *part)
{
	const struct mpmu_layout *layout = counter->layout;
	u64 raw;

	if (layout->high.size)
		raw = read_halves(pmu, counter, part);
	else
		raw = read_whole(pmu, counter, part);

	if (layout->count->value.invert)
		raw = ~raw;
	return raw & layout->max;
}

/* As mpmu_read_part(), with any wrap that the counter's flag shows accounted for. */
static u64 read_after_overflows(struct mpmu *pmu, struct mpmu_hw_counter *counter,
				struct mpmu_part *part)
{
	u64 raw = mpmu_read_part(pmu, counter, part);

	/* A whole wrap looks like no change, so a reading stands only if no flag follows it. */
	if (counter->uses_flag && mpmu_has_overflowed(pmu, counter)) {
		mpmu_take_overflows(pmu);
		raw = mpmu_read_part(pmu, counter, part);
	}
	return raw;
}

/* The register now holds @raw for some other reason than traffic. The part's count stays. */
void mpmu_rebase_part(struct mpmu_part *part, u64 raw)
{
	part->carry += part->raw - raw;
	part->raw = raw;
}

/* Count on from whatever the registers hold now. */
void mpmu_read_baseline(struct mpmu *pmu, struct mpmu_hw_counter *counter)
{
	struct mpmu_part *end = counter->parts + counter->nr_parts;

	for (struct mpmu_part *part = counter->parts; part < end; part++)
		mpmu_rebase_part(part, read_after_overflows(pmu, counter, part));
	counter->pass = pmu->pass;
}

/* True if a counter that has fallen to @raw cannot have wrapped. */
static bool was_cleared(const struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			const struct mpmu_part *part, u64 raw)
{
	const struct mpmu_layout *layout = counter->layout;
	u64 gain_if_wrapped = (raw - part->raw) & layout->max;

	if (layout->saturates && !pmu->table->desc.restart.may_wrap)
		return true;
	/* A wide counter is near its start, but was nowhere near its end. */
	if (raw < IMPLAUSIBLE_GAIN && gain_if_wrapped >= IMPLAUSIBLE_GAIN)
		return true;
	/* A reset within a pause leaves no trace in the global gate, which is written after it. */
	return raw == layout->cleared && counter->pass <= pmu->unpaused_pass;
}

/* A reading is below the last one. Account for a wrap, or find what else has happened. */
static void handle_fall(struct mpmu *pmu, struct mpmu_hw_counter *counter, struct mpmu_part *part,
			u64 raw)
{
	u64 range = counter->layout->max + 1;

	/* Wraps are rare, and a reset taken for one would add a huge count, so look closely. */
	mpmu_audit(pmu);
	if (was_cleared(pmu, counter, part, raw))
		mpmu_fail(pmu, MPMU_COUNT_FELL);

	part->carry += range;
	counter->total += range * part->weight;
	counter->wrap_counted = counter->uses_flag;
}

/* Return the first part of @slice, and set the @end of its parts. */
static struct mpmu_part *parts_of(const struct mpmu_hw_counter *counter, int slice,
				  struct mpmu_part **end)
{
	struct mpmu_part *first = counter->parts;

	if (slice == MPMU_ALL_SLICES) {
		*end = first + counter->nr_parts;
		return first;
	}
	first += slice * counter->layout->nr_parts;
	*end = first + counter->layout->nr_parts;
	return first;
}

/* Read @slice of a counter, or all of it, unless it was already read in this pass. */
void mpmu_update_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter, int slice)
{
	struct mpmu_part *part, *end;
	u64 gained = 0, raw = 0;

	if (pmu->down || counter->pass == pmu->pass)
		return;

	for (part = parts_of(counter, slice, &end); part < end; part++) {
		raw = read_after_overflows(pmu, counter, part);
		/* Some devices clear a counter when it stops. The reading before the stop stands. */
		if (unlikely(!counter->running) && raw == counter->layout->cleared)
			continue;
		if (unlikely(raw < part->raw))
			handle_fall(pmu, counter, part, raw);
		gained += (raw - part->raw) * part->weight;
		part->raw = raw;
	}
	counter->total += gained;

	/* A counter that is reset before its first reading does not fall: it stays at zero. */
	if (raw == counter->layout->cleared || gained >= IMPLAUSIBLE_GAIN)
		mpmu_verify(pmu);
	if (slice == MPMU_ALL_SLICES)
		counter->pass = pmu->pass;
}

/* Return the 64-bit count of @slice, or of all slices, as last read. */
u64 mpmu_counter_total(const struct mpmu_hw_counter *counter, int slice)
{
	struct mpmu_part *part, *end;
	u64 total = 0;

	if (slice == MPMU_ALL_SLICES)
		return counter->total;

	for (part = parts_of(counter, slice, &end); part < end; part++)
		total += (part->carry + part->raw) * part->weight;
	return total;
}
