/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hook wraps the callbacks of a PMU that another driver registered. Events
 * that use one of its terms are "claimed"; all others pass straight through.
 */
#ifndef MPMU_ARCH_HOOK_H
#define MPMU_ARCH_HOOK_H

#include <linux/perf_event.h>

#include "terms.h"

struct mpmu_hook;

/**
 * struct mpmu_hook_ops - what differs between the CPU PMU and SPE
 * @wants: whether the event uses a feature that the hook adds.
 * @check: 0, or the errno for a wanted event that the stock driver accepted.
 * @wrap: install the callbacks other than event_init.
 * @unwrap: put the stock ones back.
 */
struct mpmu_hook_ops {
	bool (*wants)(const struct mpmu_hook *hook, const struct perf_event *event);
	int (*check)(const struct mpmu_hook *hook, const struct perf_event *event);
	void (*wrap)(struct mpmu_hook *hook);
	void (*unwrap)(struct mpmu_hook *hook);
};

/**
 * struct mpmu_hook - one wrapped PMU; the first member of a kmalloc()ed object
 * @pmu: the stock driver's PMU.
 * @ops: see above.
 * @cpus: the CPUs that @pmu serves, online or not.
 * @added: features that the kernel lacks, a bit for each enum mpmu_feature_id.
 * @shown: those of @added that are in sysfs.
 * @files: their sysfs files.
 * @node: in the list of hooks.
 * @stock_event_init: what @pmu had.
 */
struct mpmu_hook {
	struct pmu *pmu;
	const struct mpmu_hook_ops *ops;
	const struct cpumask *cpus;
	unsigned long added, shown;
	struct list_head files;
	struct list_head node;
	int (*stock_event_init)(struct perf_event *event);
};

#define mpmu_hook_refuse(event, err, why) \
	({ dev_dbg((event)->pmu->dev, "event refused: " why "\n"); (err); })

/* hook.c */
void mpmu_hook_attach(struct mpmu_hook *hook);
void mpmu_hooks_show_new_terms(void);
void mpmu_hooks_detach(void);
struct mpmu_hook *mpmu_hook_of(const struct pmu *pmu);
bool mpmu_hook_claimed(const struct perf_event *event);

/* limits.c. A limit is the largest threshold, or 1; 0 without the feature. */
void mpmu_limits_read_this_cpu(void);
unsigned int mpmu_this_cpu_limit(enum mpmu_feature_id id);
unsigned int mpmu_hook_limit(const struct mpmu_hook *hook, enum mpmu_feature_id id);

/* sysfs.c */
struct attribute *mpmu_stock_attribute(const struct pmu *pmu, const char *name);
unsigned long mpmu_features_missing(const struct pmu *pmu, unsigned long candidates);
void mpmu_hook_show_terms(struct mpmu_hook *hook);
void mpmu_hook_hide_terms(struct mpmu_hook *hook);

/* pmuv3.c and spe.c */
int mpmu_pmuv3_attach(struct device *dev, void *unused);
int mpmu_spe_watch(void);
void mpmu_spe_unwatch(void);

#endif
