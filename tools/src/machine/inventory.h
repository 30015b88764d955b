/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine's PMUs, as they come and go. */
#ifndef INVENTORY_H
#define INVENTORY_H

#include "machine/pmu.h"

/* Reads the label and metric files, with those of the command line, and finds the PMUs. Once. */
void inventory_load(const struct vec *label_paths, const struct vec *metric_paths);

/*
 * In the order of their names, located, and with their metrics. One that has left stays, marked
 * as gone. One that returns, under any name or driver, is a new struct with the same id, and
 * takes the old one's place here. No struct is ever freed.
 */
const struct vec *inventory_pmus(void);

/* Returns whether anything has changed. If not, its cost does not grow with the PMUs. */
bool inventory_refresh(void);

/* For a PMU that has stopped counting: the next refresh checks its binding and its cpumask. */
void inventory_suspect(const struct pmu *pmu);

/* A device that firmware lists, and that no driver has. */
struct absent_device {
	const char *name;
	int node, socket;	/* -1 if unknown */
};

/* Those of the PMU's kind, which a total lacks. All PMUs of a kind get the same list. */
const struct vec *pmu_absent_peers(const struct pmu *pmu);
void forget_absent_peers(void);

#endif
