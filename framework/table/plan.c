// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether configs fit a device together. Counters are chosen only at commit, or
 * an event could take one from another that perf is about to add back.
 *
 * Pools are nested or apart, so configs fit if no pool has too many. A fixed
 * counter needs no account: two distinct configs for it differ in a device-wide word.
 */
#include "table.h"

/* Nothing is ever taken out, not even after a failure: start again from an empty plan. */
const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_table *table,
			  const struct mpmu_hw_config *hw)
{
	const struct mpmu_pool *pool = table->pools;
	const u64 *wanted = hw->value;
	u64 *value = plan->value;
	u16 *taken = plan->taken;

	for (u32 set = hw->shared, known = plan->words; set; set >>= 1, known >>= 1) {
		if (set & known & 1 && *value != *wanted)
			return "members of the group differ in a device-wide filter";
		if (set & 1)
			*value = *wanted;
		value++;
		wanted++;
	}
	plan->words |= hw->shared;
	for (u32 set = hw->pools; set; set >>= 1, pool++, taken++)
		if (set & 1 && ++*taken > pool->size)
			return "the group needs more counters than there are";
	return NULL;
}
