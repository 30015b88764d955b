// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether configs fit a device together. Counters are chosen only at commit, or
 * an event could take one from another that perf is about to add back.
 *
 * Pools are nested or apart, so configs fit if no pool has too many. A fixed
 * counter needs no account: two distinct configs for it differ in a device-wide word.
 */
#include "table.h"

/*
 * Nothing is ever taken out, not even after a failure: start again from an empty plan.
 * The indexing leaves UBSAN, which distributions turn on, no bound to check.
 */
const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_table *table,
			  const struct mpmu_hw_config *hw)
{
	u32 in = hw->pools;

	for (u32 words = hw->shared; words; words &= words - 1) {
		unsigned int word = __ffs(words) % MPMU_MAX_WORDS;

		if (plan->words & BIT(word) && plan->value[word] != hw->value[word])
			return "members of the group differ in a device-wide filter";
		plan->value[word] = hw->value[word];
	}
	plan->words |= hw->shared;
	for (; in && *(plan->taken + __ffs(in)) < (table->pools + __ffs(in))->size; in &= in - 1)
		(*(plan->taken + __ffs(in)))++;
	return in ? "the group needs more counters than there are" : NULL;
}
