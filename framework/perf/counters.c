// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exact 64-bit totals from counters of any width. Counters are never written,
 * which would lose whatever they gained since they were read.
 */
#include "io.h"

static void advance(struct mpmu_slot *slot, u64 gain, u64 raw)
{
	if (!slot->stale)
		slot->request->total += gain;
	slot->raw = raw;
}

static void accept(struct mpmu_slot *slot, u64 raw)
{
	advance(slot, (raw - slot->raw) & slot->max, raw);
	slot->unread = false;
	slot->stale = false;
}

static void read_slot(struct mpmu *pmu, struct mpmu_slot *slot)
{
	u64 raw;

	if (mpmu_read_count(pmu, slot, &raw))
		accept(slot, raw);
	else
		slot->unread = true;
}

/* The flag of a running counter within status register @nr, or 0 */
static u64 flag_in(const struct mpmu_slot *slot, unsigned int nr)
{
	return slot->request && slot->flagged && slot->flag.reg == nr ? BIT_ULL(slot->flag.bit) : 0;
}

/* Read and clear one status register. */
static u64 take_flags(struct mpmu *pmu, unsigned int nr)
{
	const struct mpmu_reg *status = &pmu->desc.overflow.status;
	u64 flags = mpmu_read(pmu, status, nr), wrapped = 0, raw;

	if (!flags)
		return 0;
	if (!pmu->desc.overflow.zero_clears) {
		mpmu_write(pmu, status, nr, flags);
		return flags;
	}

	/*
	 * Writing zero also wipes a flag that rose after the read. Its counter
	 * gives it away: that went backwards, and has no flag to show for it.
	 */
	mpmu_for_each_slot(slot, pmu)
		if (flag_in(slot, nr) && !mpmu_read_count(pmu, slot, &slot->before_clear))
			slot->before_clear = 0;
	flags |= mpmu_read(pmu, status, nr);
	mpmu_write(pmu, status, nr, 0);
	mpmu_for_each_slot(slot, pmu)
		if (flag_in(slot, nr) && mpmu_read_count(pmu, slot, &raw) &&
		    raw < slot->before_clear)
			wrapped |= flag_in(slot, nr);
	return flags | (wrapped & ~mpmu_read(pmu, status, nr));
}

/* Account for each flagged wrap, up to the moment of the wrap. False if there was none. */
bool mpmu_take_overflows(struct mpmu *pmu)
{
	unsigned int count = mpmu_bitmap_regs(&pmu->layout, &pmu->desc.overflow.status);
	bool any = false;

	for (unsigned int nr = 0; nr < count; nr++) {
		u64 flags = take_flags(pmu, nr);

		if (!flags)
			continue;
		/* The flags must be down before the interrupt ends or another CPU looks. */
		mb();
		any = true;
		mpmu_for_each_slot(slot, pmu)
			if (flags & flag_in(slot, nr))
				advance(slot, slot->max - slot->raw + 1, 0);
	}
	return any;
}

/* A full lap looks like no change, so a reading stands only if no flag follows it. */
static void read_flagged(struct mpmu *pmu, struct mpmu_slot *slot)
{
	const struct mpmu_reg *status = &pmu->desc.overflow.status;
	u64 raw;

	for (int try = 0; try < 2 && mpmu_read_count(pmu, slot, &raw); try++) {
		if (!(mpmu_read(pmu, status, slot->flag.reg) & BIT_ULL(slot->flag.bit))) {
			accept(slot, raw);
			return;
		}
		mpmu_take_overflows(pmu);
	}
	slot->unread = true;
}

/* Zero a counter that would stick, and any others on the same strobes. */
static void restart(struct mpmu *pmu, struct mpmu_slot *slot)
{
	const struct mpmu_restart *strobes = &pmu->desc.restart;
	struct mpmu_slot *first = slot, *end = slot + 1;

	if (!strobes->start.stride) {
		first = pmu->slots;
		end = first + pmu->layout.nr_programmed;
	}
	mpmu_write(pmu, &strobes->stop, strobes->stop.stride ? slot->index : 0, 1);
	for (struct mpmu_slot *each = first; each < end; each++) {
		if (each->request)
			read_slot(pmu, each);
		each->raw = 0;
	}
	mpmu_write(pmu, &strobes->start, strobes->start.stride ? slot->index : 0, 1);
	/* Another CPU may read the counter next. */
	mb();
}

/* Kept out of line, so that a plain counter's sample needs no stack frame. */
static noinline void sample_awkward(struct mpmu *pmu, struct mpmu_slot *slot)
{
	if (slot->flagged)
		read_flagged(pmu, slot);
	else
		read_slot(pmu, slot);

	/* A poll comes within half a wrap, so a quarter leaves a margin. */
	if (slot->sticks && slot->raw > slot->max / 4)
		restart(pmu, slot);
}

/* Bring the total of the counter's request up to date. A failed read changes nothing. */
void mpmu_sample(struct mpmu *pmu, struct mpmu_slot *slot)
{
	if (slot->plain)
		accept(slot, mpmu_read_count64(pmu, slot));
	else
		sample_awkward(pmu, slot);
}
