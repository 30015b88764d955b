// SPDX-License-Identifier: GPL-2.0-only
/* The features' terms, through the same checks and encoder as a device's fields */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/perf_event.h>

#include "table/field.h"
#include "terms.h"

const struct mpmu_feature *const mpmu_features[MPMU_NUM_FEATURES] = {
	[MPMU_THRESHOLD] = &mpmu_pmuv3_threshold,
	[MPMU_EDGE] = &mpmu_pmuv3_edge,
	[MPMU_INVERTED_FILTER] = &mpmu_spe_inverted_filter,
};

int mpmu_features_check(void)
{
	for (unsigned int id = 0; id < MPMU_NUM_FEATURES; id++) {
		const struct mpmu_field *bad;
		const char *why = mpmu_fields_check(mpmu_features[id]->terms, &bad);

		if (why) {
			pr_err("term %s %s\n", bad->name, why);
			return -EINVAL;
		}
	}
	return 0;
}

u64 mpmu_term_get(const struct mpmu_field *term, const struct perf_event *event)
{
	const u64 config[] = { event->attr.config, event->attr.config1, event->attr.config2 };

	return mpmu_field_get(term, config);
}

u64 mpmu_feature_encode(const struct mpmu_feature *feature, const struct perf_event *event)
{
	const u64 config[] = { event->attr.config, event->attr.config1, event->attr.config2 };
	u64 value = 0;

	/* Every term is as wide as its destination, so this cannot fail. */
	mpmu_for_each_field(term, feature->terms)
		mpmu_field_encode(term, config, &value);
	return value;
}
