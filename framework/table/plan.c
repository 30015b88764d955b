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
	for (unsigned long set = hw->shared; set; set &= set - 1) {
		unsigned int word = __ffs(set);

		if (plan->words & BIT(word) && plan->value[word] != hw->value[word])
			return "members of the group differ in a device-wide filter";
		plan->value[word] = hw->value[word];
	}
	plan->words |= hw->shared;
	for (unsigned long set = hw->pools; set; set &= set - 1)
		if (++plan->taken[__ffs(set)] > table->pools[__ffs(set)].size)
			return "the group needs more counters than there are";
	return NULL;
}
