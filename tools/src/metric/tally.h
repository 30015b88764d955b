/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one evaluator. A tally holds the counts of one row, live or recorded, for one interval or
 * summed over many. A value over several rows or intervals is the formula over their counts.
 */
#ifndef TALLY_H
#define TALLY_H

#include <stdint.h>

#include "metric/equation.h"
#include "metric/result.h"

/* As the kernel reports a counter; times are in nanoseconds. */
struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

/* Times are in seconds. All zeroes is a count of no time. */
struct count {
	double scaled;		/* what it would have counted in all of the covered time */
	double enabled;
	double covered;		/* the intervals in which it ran at all */
	double running;
	bool snapshot;		/* a level: @scaled is its product with the covered time */
};

struct tally {
	const struct equation *equation;	/* rows with equal equations must share one */
	struct count *counts;	/* one for each of its events */
	double *caps;		/* one for each of its caps */
	const char *name;	/* for a sum that lacks it */
	const void *pmu;	/* only compared with that of the row before, for source_count() */
	unsigned int sources;	/* how many CPUs' counts are in each count, for aggr_nr() */
	enum reason reason;	/* why a count did not run, if it is known */
	const char *detail;

	/* Left by tally_evaluate(), for tallies_evaluate(): */
	double value, seconds;
	bool impossible;
	const char *withheld;
};

/* What is known of a row, or of a sum of rows, apart from its counts. */
struct bounds {
	struct unit unit;	/* of the equations */
	struct peak peak;	/* a bandwidth above it is impossible */
	bool as_utilization;	/* give result_utilization() of the value */
	const char *lacks;	/* NULL, or the devices that should be among the rows */
	const char *no_total;	/* NULL, or why several rows cannot be added */
};

/* Allocates counts and caps, all zero; tally_release() frees them. */
void tally_init(struct tally *tally, const struct equation *equation);
void tally_release(struct tally *tally);

struct count count_of(struct reading reading, bool snapshot);

/* For all the time that it was enabled; NAN if it never ran. A level gives its mean. */
double count_value(const struct count *count);

enum value_kind value_kind_of(const struct tally *tally, const struct unit *unit);

/*
 * Adds an interval of @seconds to a longer time. Both have the same equation. An interval that
 * lacks a count adds only its time, so the sum is scaled up, and says so.
 */
void tally_add(struct tally *sum, const struct tally *interval, double seconds);

struct result tally_evaluate(struct tally *tally, const struct bounds *bounds);

/* Over several, each of which has been evaluated. The values of different equations are added. */
struct result tallies_evaluate(const struct vec *tallies, const struct bounds *bounds);

#endif
