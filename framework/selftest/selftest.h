/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel side of "mmio-pmu check": does a device do what its table says? It
 * runs on the PMU's CPU, and holds mpmu.lock for one counter's accesses at a time.
 */
#ifndef MMIO_PMU_SELFTEST_H
#define MMIO_PMU_SELFTEST_H

#include "perf/perf.h"

/* Fewer counts than this in a window are too few to judge another counter by. */
#define SELFTEST_ENOUGH	100

/* An event, as a user would give it and as the device takes it */
struct selftest_event {
	char name[MPMU_LONGEST_TERM + 1];	/* empty if there is none */
	u64 config[MPMU_CONFIG_WORDS];
	struct mpmu_hw_config hw;
	u64 rate;				/* a second, summed over the slices */
};

struct selftest_counter {
	const struct mpmu_wiring *wiring;
	char name[MPMU_LONGEST_TERM + sizeof("the fixed counter ")];
	struct selftest_event busiest, quietest;
	bool counts;
	bool misreads;		/* a selector or filter of its does not read back */

	/* Set by selftest_read_all() and selftest_measure() */
	u64 raw, before, gain;
	u64 inner, outer;	/* see check_counting() */
};

struct selftest {
	struct mpmu *pmu;
	const struct mpmu_table *table;
	struct selftest_counter *counters;
	u64 window_ns;		/* in which no counter can wrap twice */

	/* The user's */
	unsigned int wait_s;
	bool write_counts;
	bool interrupted;

	char report[SZ_32K];	/* lines of NAME, VERDICT and TEXT, with tabs between */
	size_t length;
};

/* One property, tried on many counters or slices */
struct selftest_check {
	struct selftest *test;
	const char *name;
	unsigned int tried, failed;
};

#define selftest_for_each_counter(counter, test) \
	for (struct selftest_counter *counter = (test)->counters; \
	     counter < (test)->counters + (test)->table->nr_counters; counter++)

/* report.c */
__printf(4, 5)
void selftest_say(struct selftest *test, const char *name, const char *verdict, const char *fmt,
		  ...);
__printf(2, 3) void selftest_fail(struct selftest_check *check, const char *fmt, ...);
void selftest_conclude(struct selftest_check *check, const char *passed, const char *untestable);

/* access.c */
void selftest_lock(struct selftest *test);
void selftest_unlock(struct selftest *test);
bool selftest_is_over(const struct selftest *test);
void selftest_sleep(struct selftest *test, u64 ns);
const struct mpmu_bits *selftest_word(const struct selftest_counter *counter, unsigned int word);
void selftest_reset(struct selftest *test);
void selftest_hold(struct selftest *test, bool held);
void selftest_select(struct selftest *test, struct selftest_counter *counter,
		     const struct selftest_event *event);
void selftest_start(struct selftest *test, struct selftest_counter *counter,
		    const struct selftest_event *event);
void selftest_stop(struct selftest *test, struct selftest_counter *counter);
void selftest_restart(struct selftest *test, struct selftest_counter *counter);
void selftest_start_all(struct selftest *test);
u64 selftest_read(struct selftest *test, const struct selftest_counter *counter, int slice);
void selftest_read_all(struct selftest *test);
u64 selftest_measure(struct selftest *test);
u64 selftest_gain(u64 before, u64 after);
u64 selftest_rate(u64 gain, u64 ns);
u64 selftest_counts_in(u64 rate, u64 ns);

/* events.c */
bool selftest_same_event(const struct selftest_event *a, const struct selftest_event *b);
void selftest_set_field(struct selftest_event *event, const struct mpmu_field *field, u64 value);
bool selftest_encode(struct selftest *test, struct selftest_event *event);
bool selftest_can_count(struct selftest *test, const struct selftest_counter *counter,
			const struct selftest_event *event);
void selftest_find_events(struct selftest *test);

/* The checks, in the order in which they run */
void selftest_counting(struct selftest *test);
void selftest_programming(struct selftest *test);
void selftest_wraps(struct selftest *test);

#endif /* MMIO_PMU_SELFTEST_H */
