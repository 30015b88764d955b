// SPDX-License-Identifier: GPL-2.0-only
/* Interfaces that only some of the supported kernels have. */
#include "compat.h"

#if !MPMU_HAVE_HRTIMER_SETUP
void mpmu_hrtimer_setup(struct hrtimer *timer, enum hrtimer_restart (*function)(struct hrtimer *),
			clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

void mpmu_set_parent(struct pmu *pmu, struct device *parent)
{
#if MPMU_HAVE_PMU_PARENT
	pmu->parent = parent;
#endif
}

void mpmu_get_config(const struct perf_event_attr *attr, u64 config[4])
{
	config[0] = attr->config;
	config[1] = attr->config1;
	config[2] = attr->config2;
#if MPMU_HAVE_ATTR_CONFIG3
	config[3] = attr->config3;
#else
	config[3] = 0;
#endif
}

/* True if config4, or anything that a later kernel adds after it, is set. */
bool mpmu_has_later_config(const struct perf_event_attr *attr)
{
#if MPMU_HAVE_ATTR_CONFIG3
	size_t known = offsetofend(struct perf_event_attr, config3);

	return memchr_inv((const u8 *)attr + known, 0, sizeof(*attr) - known);
#else
	return false;
#endif
}
