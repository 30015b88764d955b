/* SPDX-License-Identifier: GPL-2.0-only */
/* A value with its standing, as every output gets it. */
#ifndef RESULT_H
#define RESULT_H

#include <stdbool.h>

#include "machine/peak.h"
#include "metric/unit.h"

enum reason {
	REASON_NONE,
	/* Why a value is missing: */
	REASON_NO_COUNTER,
	REASON_RESET,
	REASON_DOWN,
	REASON_GONE,
	REASON_OFFLINE,
	REASON_REFUSED,
	REASON_CONFLICT,
	REASON_UNDEFINED,
	REASON_WITHHELD,
	REASON_NO_TOTAL,
	REASON_NO_PEAK,
	REASON_NO_COUNTS,
	/* Why it is impossible: */
	REASON_OUT_OF_RANGE,
	REASON_ABOVE_PEAK,
};

/* The texts are NULL where they do not apply, and last as long as the plan. */
struct result {
	double value;		/* NAN if missing */
	double seconds;
	double share;		/* of that time that was counted; below 1, the value is scaled up */
	bool assumed;		/* a factor in its formula has no source */
	bool impossible;
	bool at_least;		/* it is a share of a peak that is only an upper bound */
	enum reason reason;
	const char *culprit;	/* of a sum: the row that the reason is about */
	const char *detail;	/* more about the reason, such as the driver's words */
	const char *lacks;	/* partial: the devices that firmware lists and the sum lacks */
	const char *omission;	/* partial: the sentence on the traffic that it leaves out */
	struct peak peak;
};

/* Of values over a longer time: a rate is their mean, a count their sum. A level needs counts. */
enum value_kind { VALUE_RATE, VALUE_COUNT, VALUE_LEVEL };

/* A word such as "no_counter", for files and labels. It never changes. */
const char *reason_keyword(enum reason reason);
enum reason reason_of_keyword(const char *keyword);
/* For people: "its CPUs are offline". */
const char *reason_text(enum reason reason);
const char *value_kind_keyword(enum value_kind kind);

bool result_is_partial(const struct result *result);

/* The bytes, cycles or events of the whole time, whether @unit is a rate or not. */
double result_amount(const struct result *result, const struct unit *unit);

/* Of a bandwidth in B/s: its share of the peak, in percent. Missing if it has no peak. */
struct result result_utilization(struct result bandwidth);

#endif
