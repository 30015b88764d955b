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

static inline u32 read_32(struct mpmu *pmu, void __iomem *addr)
{
	u32 value = readl(addr);

	trace_mmio_pmu_access(pmu, addr, sizeof(value), false, value);
	return value;
}

static inline u64 read_64(struct mpmu *pmu, void __iomem *addr)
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
		return get_bits(&layout->high, high) << layout->low_bits |
		       get_bits(&layout->low, low);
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
	u64 value;

	if (layout->high.size)
		value = read_halves(pmu, counter, part);
	else
		value = read_whole(pmu, counter, part);

	/* A counter that counts down is turned into one that counts up. */
	return (value ^ layout->cleared) & layout->max;
}

/* As mpmu_read_part(), without its decoding for a register that needs none: there may be many. */
static inline u64 read_part(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			    const struct mpmu_part *part, bool is_plain_64)
{
	u64 raw;

	if (!is_plain_64)
		return mpmu_read_part(pmu, counter, part);

	raw = read_64(pmu, part->addr);
	if (unlikely(raw == U64_MAX))
		check_all_ones(pmu, counter, part);
	return raw;
}

/*
 * A whole wrap looks like no change, so a reading @raw stands only if no flag follows it.
 * Otherwise account for the wrap, and return a new reading. Such a counter has one part.
 */
static u64 check_flag(struct mpmu *pmu, struct mpmu_hw_counter *counter, u64 raw)
{
	if (mpmu_has_overflowed(pmu, counter)) {
		mpmu_check_silent_line(pmu);
		mpmu_take_overflows(pmu);
		raw = mpmu_read_part(pmu, counter, counter->parts);
	}
	counter->unflagged_at = jiffies;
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
	bool is_plain_64 = counter->layout->is_plain_64;

	for (struct mpmu_part *part = counter->parts; part < end; part++) {
		u64 raw = read_part(pmu, counter, part, is_plain_64);

		/*
		 * A counter with a gate was stopped just after its last reading, so it has
		 * wrapped only if it has fallen. One without a gate may have wrapped unseen.
		 */
		if (counter->uses_flag && (raw < part->raw || !counter->layout->stop.reg))
			raw = check_flag(pmu, counter, raw);
		mpmu_rebase_part(part, raw);
	}
	counter->unflagged_at = jiffies;
	counter->pass = pmu->pass;
}

/* True if a counter that has fallen to @raw cannot have wrapped. */
static bool was_cleared(const struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			const struct mpmu_part *part, u64 raw)
{
	const struct mpmu_layout *layout = counter->layout;
	u64 gain_if_wrapped = (raw - part->raw) & layout->max;
	bool not_read_since_commit = counter->pass <= pmu->written_pass;

	if (layout->saturates && !pmu->table->desc.restart.may_wrap)
		return true;
	/* A wide counter is near its start, but was nowhere near its end. */
	if (raw < IMPLAUSIBLE_GAIN && gain_if_wrapped >= IMPLAUSIBLE_GAIN)
		return true;
	/* A commit's own writes can hide a reset in its middle. Restarts keep a wrap far off. */
	return not_read_since_commit && (raw == layout->cleared || layout->saturates);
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
	counter->total += range;
	counter->wrap_counted = counter->uses_flag;
}

/* Take a new reading of a part. Return what it has gained, less any wrap. */
static inline u64 advance_part(struct mpmu *pmu, struct mpmu_hw_counter *counter,
			       struct mpmu_part *part, u64 raw)
{
	u64 previous = part->raw;

	if (unlikely(raw < previous))
		handle_fall(pmu, counter, part, raw);
	part->raw = raw;
	return raw - previous;
}

/* Read @slice of a counter, or all of it, unless it was already read in this pass. */
void mpmu_update_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter, int slice)
{
	const struct mpmu_layout *layout = counter->layout;
	struct mpmu_part *part = counter->parts;
	struct mpmu_part *end = part + counter->nr_parts;
	bool is_plain_64 = layout->is_plain_64;
	u64 gained = 0, raw;

	if (pmu->down || counter->pass == pmu->pass)
		return;

	if (slice != MPMU_ALL_SLICES) {
		part += slice * layout->nr_parts;
		end = part + layout->nr_parts;
	}

	if (counter->uses_flag) {
		raw = check_flag(pmu, counter, mpmu_read_part(pmu, counter, part));
		gained = advance_part(pmu, counter, part, raw);
	} else {
		do {
			raw = read_part(pmu, counter, part, is_plain_64);
			gained += advance_part(pmu, counter, part, raw);
		} while (++part < end);
	}
	counter->total += gained;

	/* A counter that is reset before its first reading does not fall: it stays at zero. */
	if (unlikely(raw == layout->cleared || gained >= IMPLAUSIBLE_GAIN))
		mpmu_verify(pmu);
	if (slice == MPMU_ALL_SLICES)
		counter->pass = pmu->pass;
}

/* Read a counter that this commit has stopped. Some devices clear it, and then nothing is added. */
void mpmu_update_stopped_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter)
{
	for (unsigned int i = 0; i < counter->nr_parts && !pmu->down; i++) {
		struct mpmu_part *part = &counter->parts[i];
		u64 raw = mpmu_read_part(pmu, counter, part);
		u64 gained;

		if (counter->uses_flag)
			raw = check_flag(pmu, counter, raw);
		if (raw == counter->layout->cleared)
			continue;

		gained = advance_part(pmu, counter, part, raw);
		counter->total += gained;
	}
	counter->pass = pmu->pass;
}

/* Return the 64-bit count of @slice, or of all slices, with each part at its weight. */
u64 mpmu_sum_parts(const struct mpmu_hw_counter *counter, int slice)
{
	const struct mpmu_layout *layout = counter->layout;
	const u32 *weights = layout->count->weights;
	unsigned int first = 0, end = counter->nr_parts;
	u64 sum = 0;

	if (slice != MPMU_ALL_SLICES) {
		first = slice * layout->nr_parts;
		end = first + layout->nr_parts;
	}

	for (unsigned int i = first; i < end; i++) {
		u64 count = counter->parts[i].carry + counter->parts[i].raw;

		if (weights)
			count *= weights[i % layout->nr_parts];
		sum += count;
	}
	return sum;
}
