/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef LIST_H
#define LIST_H

#include <jansson.h>

/* Takes the three lists of "mmio-pmu list --json". */
void list_print_text(const json_t *pmus, const json_t *memory, const json_t *unbound);

#endif
