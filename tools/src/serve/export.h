/* SPDX-License-Identifier: GPL-2.0-only */
/* From a session's values to the exporter's samples. */
#ifndef EXPORT_H
#define EXPORT_H

#include "measure/session.h"
#include "serve/samples.h"

/* Starts as zeroes. */
struct export {
	struct samples samples;
	unsigned long plan;	/* the one that the lists are for */
	struct vec feeds;	/* private to export.c: a row, and the samples that it moves */
	struct vec facts;	/* struct sample: those that change only with the plan */
};

/* Adds the session's latest interval, as a new round. */
void export_interval(struct export *export, const struct session *session);

/* facts.c: what and where the PMUs are, their peaks, and what the formulas assume. */
void export_facts(struct export *export, const struct vec *plan);
struct sample *up_sample(struct export *export, const struct row *row);

#endif
