/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel side of "mmio-pmu check": does a device do what its table says?
 * The checks run on the PMU's CPU, and reach the device only through mpmu_selftest.
 */
#ifndef MMIO_PMU_SELFTEST_H
#define MMIO_PMU_SELFTEST_H

#include "perf/selftest.h"

/* Fewer counts than this in a window are too few to judge another counter by. */
#define SELFTEST_ENOUGH		100
#define SELFTEST_MAX_COUNTERS	(MPMU_MAX_COUNTERS + MPMU_MAX_FIXED)
#define SELFTEST_NAME_SIZE	80
#define SELFTEST_FIXED		(-1)
/* The time for which an event or a filter is tried */
#define SELFTEST_TRIAL_NS	(5 * NSEC_PER_MSEC)

struct selftest_event {
	char name[SELFTEST_NAME_SIZE];
	u64 config[MPMU_CONFIG_WORDS];
	struct mpmu_settings settings;
	int bank;				/* its ID, or SELFTEST_FIXED */
	bool is_clock;

	/* What its trial on all of its counters showed */
	bool was_tried;
	u64 rate;				/* counts a second, summed over the slices */
	const struct selftest_counter *best;	/* the counter that gained most, or NULL */
	bool compared;				/* @best gained enough to judge the others by */
	DECLARE_BITMAP(moved, SELFTEST_MAX_COUNTERS);
	DECLARE_BITMAP(disagreed, SELFTEST_MAX_COUNTERS);
};

/* The last two readings of one count register */
struct selftest_part {
	u64 before, raw;
};

struct selftest_counter {
	unsigned int nr;
	char name[SELFTEST_NAME_SIZE];
	struct mpmu_hw_counter *hw;
	const struct mpmu_layout *layout;

	const struct selftest_event *event;	/* for the next commit; NULL to stop the counter */
	const struct selftest_event *busiest, *quietest;	/* either may be NULL */

	/* Readings */
	struct selftest_part *parts;		/* as in @hw */
	u64 total;				/* the gain of all parts, over all readings */
	u64 inner, outer;			/* see selftest_measure() */

	/* What earlier checks have found */
	u64 rate;				/* on @busiest, of one part */
	bool counts;
	bool disagrees;
	bool misreads;				/* a selector or filter does not read back */

	/* See wraps.c */
	bool needs_watching;
	bool was_full;
	bool wrapped;
	u64 total_at_watch;			/* mpmu_hw_counter.total when the watch began */
};

struct selftest {
	struct mpmu *pmu;
	const struct mpmu_table *table;
	struct selftest_counter *counters;
	struct selftest_part *parts;
	struct selftest_event *events;
	unsigned int nr_events;
	bool has_names;			/* otherwise the programmed @events are guessed codes */
	u64 window_ns;			/* short enough that no counter wraps twice */
	u64 *first_values;		/* of the control registers, before any write */

	/* Too large for the stack */
	const struct mpmu_settings *wanted[SELFTEST_MAX_COUNTERS];
	struct selftest_event unfiltered, filtered;

	/* From the user */
	unsigned int wait_s;
	bool write_counts;
	bool interrupted;

	char report[SZ_32K];		/* lines of NAME, VERDICT and TEXT, with tabs between */
	size_t length;
};

/* One property, tried on many counters, slices or events */
struct selftest_check {
	struct selftest *test;
	const char *name;
	unsigned int tried, failed;
};

#define selftest_for_each_counter(counter, test)					\
	for (struct selftest_counter *counter = (test)->counters;			\
	     counter < (test)->counters + (test)->table->nr_counters; counter++)

#define selftest_for_each_event(event, test)						\
	for (struct selftest_event *event = (test)->events;				\
	     event < (test)->events + (test)->nr_events; event++)

/* report.c */
__printf(4, 5)
void selftest_say(struct selftest *test, const char *name, const char *verdict, const char *fmt,
		  ...);
__printf(2, 3) void selftest_fail(struct selftest_check *check, const char *fmt, ...);
void selftest_conclude(struct selftest_check *check, const char *passed, const char *untestable);

/* measure.c */
bool selftest_is_over(const struct selftest *test);
void selftest_sleep(struct selftest *test, u64 ns);
void selftest_commit(struct selftest *test);
void selftest_switch(struct selftest *test, struct selftest_counter *counter,
		     const struct selftest_event *event);
void selftest_start(struct selftest *test);
void selftest_start_busiest(struct selftest *test);
void selftest_stop_all(struct selftest *test);
void selftest_read(struct selftest *test, struct selftest_counter *counter);
u64 selftest_measure(struct selftest *test, u64 ns);
bool selftest_is_full(const struct selftest_counter *counter);
const struct selftest_counter *selftest_outvoted_by(struct selftest *test,
						    const struct selftest_counter *counter);
u64 selftest_rate(u64 gain, u64 ns);
u64 selftest_counts_in(u64 rate, u64 ns);
u64 selftest_fit_window(u64 ns, u64 max, u64 rate);

/* events.c */
bool selftest_encode(struct selftest *test, struct selftest_event *event);
bool selftest_same_settings(const struct selftest_event *a, const struct selftest_event *b);
bool selftest_can_count(const struct selftest_counter *counter, const struct selftest_event *event);
int selftest_list_events(struct selftest *test);

/* survey.c */
u64 selftest_trial(struct selftest *test);
const struct selftest_counter *selftest_best_on(struct selftest *test,
						const struct selftest_event *event);
void selftest_start_alone(struct selftest *test, const struct selftest_event *event);
u64 selftest_try_event(struct selftest *test, const struct selftest_event *event);
void selftest_survey(struct selftest *test);

/* registers.c */
void selftest_note_registers(struct selftest *test);
void selftest_read_back(struct selftest_check *check, struct selftest_check *independence,
			struct selftest_counter *counter, const struct selftest_event *event,
			const char *term);

/* run.c */
int selftest_run(struct selftest *test);

/* The checks, in the order in which they run; each is in the file of its name. */
void selftest_traffic(struct selftest *test);
void selftest_counting(struct selftest *test);
void selftest_constraints(struct selftest *test);
void selftest_registers(struct selftest *test, struct selftest_check *independence);
void selftest_filters(struct selftest *test, struct selftest_check *independence);
void selftest_switching(struct selftest *test);
void selftest_wraps(struct selftest *test);

#endif /* MMIO_PMU_SELFTEST_H */
