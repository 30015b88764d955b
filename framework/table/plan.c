// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether configs fit a device together. Counters are chosen only at commit, or
 * an event could take one from another that perf is about to add back.
 *
 * Pools are nested or apart, so configs fit if no pool has too many. A fixed
 * counter needs no account: two distinct configs for it differ in a device-wide word.
 */
#include "table.h"

const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_table *table,
			  const struct mpmu_hw_config *hw)
{
	mpmu_for_each_bit(word, hw->shared)
		if (plan->users[word] && plan->value[word] != hw->value[word])
			return "members of the group differ in a device-wide filter";
	mpmu_for_each_bit(pool, hw->pools)
		if (plan->taken[pool] == table->pools[pool].size)
			return "the group needs more counters than there are";

	mpmu_for_each_bit(pool, hw->pools)
		plan->taken[pool]++;
	mpmu_for_each_bit(word, hw->shared) {
		plan->value[word] = hw->value[word];
		plan->users[word]++;
	}
	return NULL;
}

void mpmu_plan_remove(struct mpmu_plan *plan, const struct mpmu_hw_config *hw)
{
	mpmu_for_each_bit(pool, hw->pools)
		plan->taken[pool]--;
	mpmu_for_each_bit(word, hw->shared)
		plan->users[word]--;
}
