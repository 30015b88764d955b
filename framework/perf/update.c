// SPDX-License-Identifier: GPL-2.0-only
/* Exact 64-bit totals from counters of any width. */
#include "perf.h"
#include "trace.h"

static __always_inline void accept(struct mpmu *pmu, struct mpmu_tally *tally)
{
	tally->needs_baseline = false;
	tally->round = pmu->round;
}

static noinline void update_any(struct mpmu *pmu, struct mpmu_hw_counter *counter,
				struct mpmu_tally *tally, int slice)
{
	const struct mpmu_wiring *wiring = counter->wiring;
	u64 raw;

	if (counter->has_irq ? !mpmu_read_with_flag(pmu, counter, &raw) :
			       !mpmu_read_count(pmu, wiring, slice, &raw))
		return;
	mpmu_advance(tally, wiring, (raw - tally->raw) & wiring->max, raw);
	accept(pmu, tally);
}

/* The usual sliced device, without the steps that it has no need of. False if in doubt. */
static __always_inline bool update_plain_sum(struct mpmu *pmu, const struct mpmu_place *low,
					     struct mpmu_tally *tally)
{
	void __iomem **page = pmu->pages[low->page], **end = page + pmu->nr_slices;
	size_t offset = low->offset;
	u64 sum = 0;

	for (; page < end; page++) {
		u64 value = readq_relaxed(*page + offset);

		if (unlikely(value == U64_MAX))
			return false;
		sum += value;
	}
	if (!tally->needs_baseline)
		tally->total += sum - tally->raw;
	tally->raw = sum;
	accept(pmu, tally);
	return true;
}

/* Bring a tally of @counter up to date. A failed read changes nothing. */
void mpmu_update_tally(struct mpmu *pmu, struct mpmu_hw_counter *counter, struct mpmu_tally *tally,
		       int slice)
{
	if (!counter->wiring->plain || slice >= 0 || tally->direct || pmu->halted ||
	    trace_mmio_pmu_access_enabled() || !update_plain_sum(pmu, &counter->wiring->low, tally))
		update_any(pmu, counter, tally, slice);
}
