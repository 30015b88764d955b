/* SPDX-License-Identifier: GPL-2.0-only */
/* The memory modules that SMBIOS describes. Serial numbers and the like are never read. */
#ifndef SMBIOS_H
#define SMBIOS_H

#include <stdio.h>

#include "lib/util.h"
#include "machine/table.h"

/* Numbers are 0 where firmware does not know. */
struct dimm {
	char *locator, *bank;		/* may be empty */
	unsigned long array;		/* the handle of the array that it is in */
	unsigned long width;		/* of its data, in bits */
	unsigned long rated, configured;	/* speeds, in MT/s */
};

/* The modules of system memory, without empty slots. None if the description is cut short. */
struct vec dimms_from_table(const struct table *dmi);
struct vec dimms_from_udev(FILE *database);
void dimms_free(struct vec *dimms);

/* The machine's: from the table for root, and for a user from udev's copy. */
struct vec dimms_read(void);

#endif
