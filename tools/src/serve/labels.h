/* SPDX-License-Identifier: GPL-2.0-only */
/* Prometheus's labels, with a comma before all but the first. Empty ones are left out. */
#ifndef LABELS_H
#define LABELS_H

#include <stdio.h>

#include "machine/pmu.h"

void print_label(FILE *out, const char *separator, const char *name, const char *value);
void print_id_label(FILE *out, const char *name, int id);
void print_device_labels(FILE *out, const struct pmu *pmu);

#endif
