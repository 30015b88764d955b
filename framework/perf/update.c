// SPDX-License-Identifier: GPL-2.0-only
/* Exact 64-bit totals from counters of any width. */
#include "perf.h"

/* Bring a tally of @counter up to date. A failed read changes nothing. */
void mpmu_update_tally(struct mpmu *pmu, struct mpmu_hw_counter *counter, struct mpmu_tally *tally,
		       int slice)
{
	const struct mpmu_wiring *wiring = counter->wiring;
	u64 raw;

	if (counter->has_irq ? !mpmu_read_with_flag(pmu, counter, &raw) :
			       !mpmu_read_count(pmu, wiring, slice, &raw))
		return;
	mpmu_advance(tally, wiring, (raw - tally->raw) & wiring->max, raw);
	tally->needs_baseline = false;
	tally->round = pmu->round;
}
