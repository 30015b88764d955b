/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The exporter's time series. They outlive plans and PMUs, so a counter goes on from where it
 * was when its PMU returns. Only those that were set in the latest round are shown.
 */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <stdbool.h>

#include "lib/map.h"
#include "lib/util.h"

/* One whose name ends in _total is a counter, and any other a gauge. */
struct family {
	const char *name;
	const char *help;
};

struct sample {
	const struct samples *samples;
	char *text;		/* its name and labels, as they are printed */
	char *note;		/* NULL, or words for people, printed as a comment */
	double value;		/* NAN if it is not known */
	unsigned long round;
	unsigned long plan;	/* the latest in which a row has claimed it */

	/* Of a counter: */
	double total;
	double rate;		/* in the latest interval that was known */
	double gap;		/* seconds since then */
};

struct samples {
	struct vec families;	/* by name */
	struct map family_names, sample_texts;
	unsigned long round;
};

/* Adds it if it is new. @labels is what goes between the braces. */
struct sample *samples_find(struct samples *samples, const struct family *family,
			    const char *labels);

void sample_set(struct sample *sample, double value);

/* Adds an interval to a counter. @amount is NAN if it is not known. */
void sample_count(struct sample *sample, double amount, double seconds);

/* In Prometheus's text format, to be freed. */
char *samples_text(const struct samples *samples);

#endif
