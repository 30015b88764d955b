/* SPDX-License-Identifier: GPL-2.0-only */
/* All that the core exports to the module mmio_pmu_check, which is in framework/selftest. */
#ifndef MMIO_PMU_PERF_SELFTEST_H
#define MMIO_PMU_PERF_SELFTEST_H

#include "perf.h"

/**
 * struct mpmu_selftest_ops - the steps of a commit, on counters of the caller's choice
 * @begin: take the idle PMU of a platform device, and refuse events until @end. Until
 *	then the caller holds the device's lock, and keeps CPU hotplug disabled.
 * @end: leave the device idle. Return why it went down meanwhile, or NULL.
 * @set_up: set the device up, as for a first event. The next commit lets it run.
 * @commit: make the counters run with the settings @wanted, which has an entry for
 *	each. NULL stops a counter, and one whose entry is unchanged is left alone.
 * @pause: hold all counters until the next commit
 * @restart: zero a counter that saturates
 * @read_part: return one of a counter's count registers
 * @read_reg: return any other register
 * @write_count: write the first count register of each slice, as no driver does
 * @encode: mpmu_encode()
 * @settings_agree: mpmu_settings_agree()
 * @is_field: mpmu_is_field()
 * @field_find: mpmu_field_find()
 * @field_set: mpmu_field_set()
 * @pool_contains: mpmu_pool_contains()
 *
 * Call those from @set_up to @write_count on the owner CPU. Each takes mpmu.lock. All
 * but @set_up and @read_reg do nothing while the device is down.
 */
struct mpmu_selftest_ops {
	struct mpmu *(*begin)(struct device *dev);
	const char *(*end)(struct mpmu *pmu);

	void (*set_up)(struct mpmu *pmu);
	void (*commit)(struct mpmu *pmu, const struct mpmu_settings *const *wanted);
	void (*pause)(struct mpmu *pmu);
	void (*restart)(struct mpmu *pmu, struct mpmu_hw_counter *counter);
	u64 (*read_part)(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			 unsigned int part);
	u64 (*read_reg)(struct mpmu *pmu, const struct mpmu_loc *loc, unsigned int slice);
	void (*write_count)(struct mpmu *pmu, const struct mpmu_hw_counter *counter, u64 value);

	const char *(*encode)(const struct mpmu_table *table, struct mpmu_encoding *encoding);
	bool (*settings_agree)(const struct mpmu_table *table, const struct mpmu_settings *a,
			       const struct mpmu_settings *b);
	bool (*is_field)(const struct mpmu_field *field);
	const struct mpmu_field *(*field_find)(const struct mpmu_field *fields, const char *name);
	void (*field_set)(const struct mpmu_field *field, u64 *config, u64 value);
	bool (*pool_contains)(const struct mpmu_pool *outer, const struct mpmu_pool *inner);
};

extern const struct mpmu_selftest_ops mpmu_selftest;

#endif /* MMIO_PMU_PERF_SELFTEST_H */
