// SPDX-License-Identifier: GPL-2.0-only
/* The inverted event filter of Arm SPEv1.2: PMSNEVFR_EL1 */

#include "arch/terms.h"

/*
 * Mainline has all 64 bits in config3, which Linux 6.1 lacks. Events 32 to 47
 * do not exist, so the rest fit above min_latency in config2.
 */
static const struct mpmu_field inverted_terms[] = {
	{ MPMU_FORMAT("inv_event_filter", 2, 47, 16), .to.mask = GENMASK_ULL(31, 0) },
	{ MPMU_FORMAT("inv_event_filter_hi", 2, 63, 48), .to.mask = GENMASK_ULL(63, 48) },
	{ }
};

const struct mpmu_feature mpmu_spe_inverted_filter = {
	.terms = inverted_terms,
	.reserved = GENMASK_ULL(23, 19) | BIT(16) | GENMASK_ULL(10, 8) | BIT(4) | BIT(2) | BIT(0),
};
