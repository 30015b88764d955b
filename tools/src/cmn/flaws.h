/* SPDX-License-Identifier: GPL-2.0-only */
/* What some versions of Linux's driver count wrongly, and without an error. */
#ifndef CMN_FLAWS_H
#define CMN_FLAWS_H

#include "cmn/mesh.h"

#define NO_NODE_ALONE "before Linux 6.7, arm-cmn can miscount one node of a mesh with several " \
		      "controllers (DTCs), so there are no slices, reads, writes or links"

/* Whether an event of only one of these nodes or ports is counted rightly. */
bool driver_counts_alone(struct mesh *mesh, const struct slices *ids);

/* Gives a fault to each of the driver's events that would not count what its name says. */
void bar_wrong_events(struct pmu *pmu);

#endif
