// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "lib/util.h"
#include "metric/result.h"

static const struct {
	const char *keyword;
	const char *text;
} reasons[] = {
	[REASON_NONE] = { "", "" },
	[REASON_NO_COUNTER] = { "no_counter", "the events never had a counter" },
	[REASON_RESET] = { "reset", "the counters were reset" },
	[REASON_DOWN] = { "down", "the device is down" },
	[REASON_GONE] = { "gone", "the PMU was removed" },
	[REASON_OFFLINE] = { "offline", "the PMU's CPUs are offline" },
	[REASON_REFUSED] = { "refused", "the kernel refuses the events" },
	[REASON_CONFLICT] = { "conflict", "the driver cannot keep two filters apart" },
	[REASON_UNDEFINED] = { "undefined", "the formula divides by zero" },
	[REASON_WITHHELD] = { "withheld", "the value would be wrong" },
	[REASON_NO_TOTAL] = { "no_total", "these rows cannot be added" },
	[REASON_NO_PEAK] = { "no_peak", "the peak is not known" },
	[REASON_NO_COUNTS] = { "no_counts", "a ratio over a run needs the counts of stat --json" },
	[REASON_OUT_OF_RANGE] = { "out_of_range", "the formula does not hold for this traffic" },
	[REASON_ABOVE_PEAK] = { "above_peak", "it is above the peak" },
};

const char *reason_keyword(enum reason reason)
{
	return reasons[reason].keyword;
}

enum reason reason_of_keyword(const char *keyword)
{
	for (size_t i = 0; i < ARRAY_LEN(reasons); i++)
		if (streq(reasons[i].keyword, keyword))
			return i;
	return REASON_NONE;
}

const char *reason_text(enum reason reason)
{
	return reasons[reason].text;
}

const char *value_kind_keyword(enum value_kind kind)
{
	static const char * const keywords[] = {
		[VALUE_RATE] = "rate", [VALUE_COUNT] = "count", [VALUE_LEVEL] = "level",
	};

	return keywords[kind];
}

bool result_is_partial(const struct result *result)
{
	return result->lacks || result->omission;
}

double result_amount(const struct result *result, const struct unit *unit)
{
	double amount = result->value * unit->factor;

	return unit->is_rate ? amount * result->seconds : amount;
}

struct result result_utilization(struct result bandwidth)
{
	struct result share = bandwidth;

	if (bandwidth.peak.bytes_per_second) {
		share.value = 100 * bandwidth.value / bandwidth.peak.bytes_per_second;
		share.at_least = bandwidth.peak.upper_bound;
	} else if (!isnan(bandwidth.value)) {
		share.value = NAN;
		share.reason = REASON_NO_PEAK;
		share.impossible = false;
	}
	return share;
}
