/* SPDX-License-Identifier: GPL-2.0-only */
/* A mesh's crosspoints (XPs), and what is on their ports. */
#ifndef CMN_GRID_H
#define CMN_GRID_H

#include <stdio.h>

#include "lib/util.h"

#define GRID_MAX_SIDE	16
#define GRID_MAX_PORTS	6

/* A node ID is x, then y, then this many bits for the port and the device on it. */
#define NODE_ID_LOW_BITS 3

enum port_kind {
	PORT_NONE,
	PORT_OTHER,
	PORT_CPU,	/* RN-F */
	PORT_HOME,	/* HN-F, HN-S */
	PORT_MEMORY,	/* SN-F */
	PORT_DEVICE,	/* RN-I, RN-D */
	PORT_GATEWAY,	/* CCG, CXRH */
};

struct port {
	enum port_kind kind;
	int number;	/* on its crosspoint */
	int xp_id;
	int id;		/* the node ID of its first device */
	int devices;	/* how many IDs it has, from that one */
};

struct crosspoint {
	int id, x, y;
	int dtc;	/* the controller that has its global counters; 0 if unknown */
	struct port ports[GRID_MAX_PORTS];
};

struct grid {
	int width, height;
	struct crosspoint at[GRID_MAX_SIDE][GRID_MAX_SIDE];	/* by x, then y */
};

/* Gives each crosspoint and port its ID, once the size and the ports' kinds are known. */
void grid_number(struct grid *grid);

/* The crosspoint of a node, or NULL. */
struct crosspoint *grid_find(struct grid *grid, int node_id);

/* The ports that have something on them, by rising ID. */
struct vec grid_ports(const struct grid *grid);

/* Reads the driver's map in debugfs. Returns 0, or the number of the first line that is wrong. */
int grid_read_map(struct grid *grid, FILE *map);

#endif
