/* SPDX-License-Identifier: GPL-2.0-only */
/* From memory modules to the channels of each socket, and their peak. */
#ifndef CHANNELS_H
#define CHANNELS_H

#include "machine/peak.h"

/* All zeroes if firmware does not tell. */
struct channels {
	struct peak peak;
	unsigned int count;	/* of those in use; of modules, where no locator names a channel */
	bool equal;		/* all have the same peak */
};

/* Those of socket number @index of @sockets, or with -1 of all. */
struct channels channels_from(const struct vec *dimms, int index, int sockets);

/* The machine's. @socket is an ID, or -1 for all. */
struct channels channels_of(int socket);

#endif
