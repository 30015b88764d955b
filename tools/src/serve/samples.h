/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The exporter's time series. They outlive PMUs, so a counter goes on from
 * where it was when its PMU returns. Only those of the latest round are shown.
 */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <stdbool.h>

enum family_kind {
	FAMILY_COUNTER,
	FAMILY_GAUGE,
	FAMILY_PRESENCE,	/* a gauge that shows 0 in a round that does not set it */
};

struct family {
	const char *name;
	const char *help;
	enum family_kind kind;
};

struct samples {
	void *tree;		/* for tsearch() */
	unsigned long round;
};

/*
 * Adds to a counter, or sets a gauge. @labels is what goes between the braces.
 * Returns false, and does nothing, if this round has had that series already.
 */
bool samples_put(struct samples *samples, const struct family *family, const char *labels,
		 double value);

/* In Prometheus's text format, to be freed. */
char *samples_text(const struct samples *samples);

#endif
