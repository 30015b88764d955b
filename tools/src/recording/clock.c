// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "recording/clock.h"

/* A report's date is taken a little after its time. */
#define DATE_SLACK	1.0
/* A row's seconds come from the kernel, whose clock may run at a slightly other speed. */
#define CLOCK_SLACK	1.01
/* PMUs are read in turn, so a row's seconds may be this much less than the report's. */
#define JITTER		1.5

void clock_end_run(struct clock *clock)
{
	clock->running = false;
}

void clock_set_date(struct clock *clock, double began)
{
	if (clock->began && fabs(began - clock->began) > DATE_SLACK) {
		if (fabs(began - clock->began_before) <= DATE_SLACK)
			clock->sorted = true;
		clock->began_before = clock->began;
		clock_end_run(clock);
	}
	clock->began = began;
}

/* A row that was read late has a long interval and then a short one, with no gap between. */
static double start_of(const struct coverage *coverage, double time, double seconds)
{
	double previous = time > coverage->last ? coverage->last : 0;

	if (time - previous <= JITTER * seconds + coverage->lateness)
		return previous;
	return time - seconds;
}

static bool opens_run(double time, double seconds, double opening)
{
	return fabs(time - seconds) < fmin(seconds, opening) / 2;
}

/* Runs are joined end to end. */
static void begin_run(struct clock *clock, double start)
{
	if (clock->runs++)
		clock->offset += clock->last - start;
	clock->first = start;
	clock->last = start;
	clock->running = true;
}

static bool cover(struct coverage *coverage, double time, double seconds)
{
	bool in_order = time > coverage->last;

	if (opens_run(time, seconds, seconds))
		coverage->opening = seconds;
	coverage->first = fmin(coverage->first, time - seconds);
	coverage->last = fmax(coverage->last, time);
	coverage->longest = fmax(coverage->longest, seconds);
	coverage->seconds += seconds;
	return in_order || coverage->seconds <= (coverage->last - coverage->first) * CLOCK_SLACK +
						 coverage->longest / 2;
}

/* Whether the row has had the beginning of this run already, and here has a beginning again. */
static bool starts_again(struct coverage coverage, double time, double seconds)
{
	/* A longer run must be told from a second interval that was read late. */
	if (time > coverage.last)
		return opens_run(time, seconds, coverage.opening / 5);
	if (opens_run(time, seconds, coverage.opening))
		return true;
	return time <= JITTER * seconds && !cover(&coverage, time, seconds);
}

bool clock_place(struct clock *clock, struct coverage *coverage, double time, double seconds,
		 struct span *span)
{
	double start;

	if (coverage->run == clock->runs && starts_again(*coverage, time, seconds))
		clock_end_run(clock);
	if (!clock->running || coverage->run != clock->runs)
		*coverage = (struct coverage){ .first = time, .on_axis = coverage->on_axis };
	start = start_of(coverage, time, seconds);
	if (!clock->running)
		begin_run(clock, start);
	coverage->run = clock->runs;

	if (time < clock->last)
		clock->sorted = true;
	clock->first = fmin(clock->first, start);
	clock->last = fmax(clock->last, time);
	if (clock->runs == 1)
		clock->start = clock->first;
	coverage->on_axis += time - start;
	coverage->lateness = fmin(fmax(coverage->lateness + seconds - (time - start), 0), seconds);
	*span = (struct span){ clock->offset + start, clock->offset + time };
	return cover(coverage, time, seconds);
}

double clock_seconds(const struct clock *clock)
{
	return clock->offset + clock->last - clock->start;
}
