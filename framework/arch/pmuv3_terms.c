// SPDX-License-Identifier: GPL-2.0-only
/* Arm PMUv3 event thresholds (FEAT_PMUv3_TH, FEAT_PMUv3_EDGE): PMEVTYPER<n>_EL0 */

#include "arch/terms.h"

/* Names and bits are those of Linux 6.8 and later. */
static const struct mpmu_field threshold_terms[] = {
	[MPMU_TERM_THRESHOLD] = {
		MPMU_FORMAT("threshold", 1, 16, 5),
		.to.mask = MPMU_PMEVTYPER_TH,
	},
	[MPMU_TERM_COMPARE] = {
		MPMU_FORMAT("threshold_compare", 1, 4, 3),
		.to.mask = MPMU_PMEVTYPER_COMPARE,
	},
	[MPMU_TERM_COUNT] = {
		MPMU_FORMAT("threshold_count", 1, 2, 2),
		.to.mask = MPMU_PMEVTYPER_COUNT,
	},
	{ }
};

const struct mpmu_feature mpmu_pmuv3_threshold = {
	.terms = threshold_terms,
	.limit_name = "threshold_max",
};

/* In config2, clear of what mainline may add to config1. It rewrites TC, so has no destination. */
static const struct mpmu_field edge_terms[] = {
	{ MPMU_FORMAT("threshold_edge", 2, 1, 0) },
	{ }
};

const struct mpmu_feature mpmu_pmuv3_edge = {
	.terms = edge_terms,
};
