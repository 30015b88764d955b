/* SPDX-License-Identifier: GPL-2.0-only */
/* What can be learnt of a mesh: from the driver's map, and from which events the driver takes. */
#ifndef CMN_MESH_H
#define CMN_MESH_H

#include "cmn/cmn.h"
#include "cmn/grid.h"

#define MESH_PMU_PREFIX "arm_cmn_"

/* The values of an event's "type". */
enum node_type {
	NODE_DTC = 0x3,
	NODE_XP = 0x6,
	NODE_WATCHPOINT = 0x7770,
};

struct mesh {
	const struct pmu *pmu;
	long type;
	const char *map_fault;	/* why there is no map, or NULL */
	struct grid grid;	/* without a map it is empty, until mesh_find_size() */
	struct vec ports;	/* those in the map that have something on them */
	struct vec known_nodes;
};

struct mesh *mesh_of(const struct pmu *pmu);

/* The IDs of the nodes of a type, or none if counting is not allowed. The mesh keeps them. */
const struct slices *mesh_nodes(struct mesh *mesh, unsigned int type);

void mesh_find_size(struct mesh *mesh);

#endif
