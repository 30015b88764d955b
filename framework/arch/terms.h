/* SPDX-License-Identifier: GPL-2.0-only */
/* CPU features, as the tables in *_terms.c describe them. */
#ifndef MPMU_ARCH_TERMS_H
#define MPMU_ARCH_TERMS_H

#include "mmio_pmu.h"

/**
 * struct mpmu_feature - terms that a CPU has or lacks together
 * @terms: ends with an empty entry. A kernel that knows the first of these
 *	names has the feature. The mask of each destination picks bits of the
 *	feature's system register, as many as the term has; there is no offset.
 * @limit_name: a file for caps/ with the largest value that the CPUs take.
 *	Terms without one are hidden from CPUs that lack the feature.
 * @reserved: bits of the register that no event may set.
 */
struct mpmu_feature {
	const struct mpmu_field *terms;
	const char *limit_name;
	u64 reserved;
};

enum mpmu_feature_id {
	MPMU_THRESHOLD,
	MPMU_EDGE,
	MPMU_INVERTED_FILTER,
	MPMU_NUM_FEATURES
};

enum { MPMU_TERM_THRESHOLD, MPMU_TERM_COMPARE, MPMU_TERM_COUNT };
enum { MPMU_EDGE_OFF, MPMU_EDGE_ENTRY, MPMU_EDGE_BOTH };

#define MPMU_PMEVTYPER_TH	GENMASK_ULL(43, 32)
#define MPMU_PMEVTYPER_TE	BIT_ULL(60)
#define MPMU_PMEVTYPER_COUNT	BIT_ULL(61)		/* TC[0] */
#define MPMU_PMEVTYPER_COMPARE	GENMASK_ULL(63, 62)	/* TC[2:1] */

extern const struct mpmu_feature mpmu_pmuv3_threshold;
extern const struct mpmu_feature mpmu_pmuv3_edge;
extern const struct mpmu_feature mpmu_spe_inverted_filter;
extern const struct mpmu_feature *const mpmu_features[MPMU_NUM_FEATURES];

struct perf_event;

u64 mpmu_term_get(const struct mpmu_field *term, const struct perf_event *event);
u64 mpmu_feature_encode(const struct mpmu_feature *feature, const struct perf_event *event);

#endif
