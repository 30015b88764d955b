/* SPDX-License-Identifier: GPL-2.0-only */
/* The most that memory or a PCIe link can move. */
#ifndef PEAK_H
#define PEAK_H

#include "lib/util.h"

enum traffic {
	TRAFFIC_OTHER,
	TRAFFIC_MEMORY,		/* its peak is for reads and writes together */
	TRAFFIC_PCIE,		/* its peak is for each direction */
};

struct peak {
	double bytes_per_second;	/* 0 if no source tells */
	const char *source;		/* "SMBIOS", "PCIe link", "pmus.json"... */
	bool upper_bound;		/* the real peak may be lower, and a share of it higher */
};

/* What a common name measures. */
enum traffic traffic_of(const char *metric_name);

/*
 * Of the summed traffic of @pmus: one row, a subtotal or a total. @socket narrows PMUs that span
 * sockets, or is -1. It changes only with the inventory.
 */
struct peak peak_of(enum traffic traffic, const struct vec *pmus, int socket);

/* Of a socket's memory, or with -1 of all. */
struct peak memory_peak(int socket);

#endif
