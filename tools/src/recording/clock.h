/* SPDX-License-Identifier: GPL-2.0-only */
/* Puts the rows of a file on one time axis, also if it was sorted or holds several runs. */
#ifndef RECORDING_CLOCK_H
#define RECORDING_CLOCK_H

#include <stdbool.h>

/* All zeroes is the clock of an empty file. */
struct clock {
	unsigned long runs;
	bool running;		/* the latest run has a row, and has not been ended */
	bool sorted;		/* some rows are not in the order of their times */
	double first, last;	/* of the latest run, in its own time */
	double offset;		/* from that to the axis */
	double start;		/* of the axis */
	double began, began_before;	/* the dates of the latest two runs; 0 if not known */
};

/* What one row has had of the latest run that it was in. */
struct coverage {
	unsigned long run;
	double first, last, seconds;
	double lateness;	/* by which it was last read after the report's time */
	double longest;		/* of its intervals */
	double opening;		/* the length of the run's first interval; 0 if it lacks that */
	double on_axis;		/* its time in all runs */
};

struct span {
	double start, end;
};

/* The next row begins another run. */
void clock_end_run(struct clock *clock);

/* The next rows are of a run that began at this date, in seconds. */
void clock_set_date(struct clock *clock, double began);

/* Places an interval of @seconds that ends at @time. False if the row has had that time before. */
bool clock_place(struct clock *clock, struct coverage *coverage, double time, double seconds,
		 struct span *span);

double clock_seconds(const struct clock *clock);

#endif
