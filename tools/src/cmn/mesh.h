/* SPDX-License-Identifier: GPL-2.0-only */
/* What can be learnt of a mesh: from the driver's map, and from which events the driver takes. */
#ifndef CMN_MESH_H
#define CMN_MESH_H

#include "cmn/cmn.h"
#include "cmn/grid.h"

#define CHANNEL_BANDWIDTH "cmn_channel_bandwidth"

/* The values of an event's "type". */
enum node_type {
	NODE_DTC = 0x3,
	NODE_HNF = 0x5,
	NODE_XP = 0x6,
	NODE_RNI = 0xa,
	NODE_HNS = 0x200,
	NODE_WATCHPOINT = 0x7770,
};

struct mesh {
	const struct pmu *pmu;
	const char *map_fault;	/* why there is no map, or NULL */
	struct grid grid;	/* without a map it is empty, until mesh_guess_grid() */
	struct vec ports;	/* those in the map that have something on them */
	struct vec known_nodes;
};

bool pmu_is_s3_r2(const struct pmu *pmu);
struct mesh *mesh_of(const struct pmu *pmu);

/* The IDs of the nodes of a type, or none if counting is not allowed. The mesh keeps them. */
const struct slices *mesh_nodes(struct mesh *mesh, unsigned int type);

bool mesh_has_several_dtcs(const struct mesh *mesh);

/* Without a map, fills in the size, and a port for the home nodes and the devices of each XP. */
void mesh_guess_grid(struct mesh *mesh);

#endif
