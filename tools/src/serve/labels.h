/* SPDX-License-Identifier: GPL-2.0-only */
/* The names and labels of the exporter's series. Users' queries depend on them. */
#ifndef LABELS_H
#define LABELS_H

#include "measure/measure.h"

/* Each adds to what goes between the braces, which is allocated, unless the value is "" or -1. */
void add_label(char **labels, const char *name, const char *value);
void add_id_label(char **labels, const char *name, int id);

/* These return text to free. */
char *place_labels(const char *pmu, int node, int socket);
char *pmu_labels(const struct row *row);
char *row_labels(const struct row *row);
char *rate_family_name(const struct series *series);

#endif
