// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether settings fit a device together. Counters are chosen only at commit,
 * lest an event take one from another that perf is about to add back.
 *
 * A fixed counter needs no account: two distinct settings for it differ in a
 * device-wide word.
 */
#include "table.h"

const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_layout *layout,
			  const struct mpmu_setting *setting)
{
	unsigned int shared = setting->words & ~layout->per_counter;
	unsigned int unchecked = shared;

	mpmu_for_each_word(word, unchecked)
		if (plan->shared[word].users && plan->shared[word].value != setting->value[word])
			return "members of the group differ in a device-wide filter";

	if (setting->fixed < 0) {
		if (plan->taken[setting->bank] == layout->pool[setting->bank])
			return "the group needs more counters than there are";
		plan->taken[setting->bank]++;
	}
	mpmu_for_each_word(word, shared) {
		plan->shared[word].value = setting->value[word];
		plan->shared[word].users++;
	}
	return NULL;
}

void mpmu_plan_remove(struct mpmu_plan *plan, const struct mpmu_layout *layout,
		      const struct mpmu_setting *setting)
{
	unsigned int shared = setting->words & ~layout->per_counter;

	if (setting->fixed < 0)
		plan->taken[setting->bank]--;
	mpmu_for_each_word(word, shared)
		plan->shared[word].users--;
}
