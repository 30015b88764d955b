// SPDX-License-Identifier: GPL-2.0-only
/* From an event's config words to the bits of a system register */

#include <linux/perf_event.h>

#include "terms.h"

const struct mpmu_feature *const mpmu_features[MPMU_NUM_FEATURES] = {
	[MPMU_THRESHOLD] = &mpmu_pmuv3_threshold,
	[MPMU_EDGE] = &mpmu_pmuv3_edge,
	[MPMU_INVERTED_FILTER] = &mpmu_spe_inverted_filter,
};

u64 mpmu_term_get(const struct mpmu_field *term, const struct perf_event *event)
{
	const u64 config[] = { event->attr.config, event->attr.config1, event->attr.config2 };

	return (config[term->word] & term->bits) >> __ffs64(term->bits);
}

u64 mpmu_feature_encode(const struct mpmu_feature *feature, const struct perf_event *event)
{
	u64 value = 0;

	for (const struct mpmu_field *term = feature->terms; term->name; term++)
		value |= mpmu_term_get(term, event) << __ffs64(term->to.mask);
	return value;
}
