// SPDX-License-Identifier: GPL-2.0-only
/*
 * The map has a block of lines for each row of the mesh, from the highest y down. Each line is a
 * margin and a cell for each crosspoint:
 *
 *	     X    0        1
 *	Y P D+--------+--------+
 *	1    | XP #2  | XP #3  |
 *	     | DTC 0  | DTC 0  |
 *	     |........|........|
 *	  0  |  RN-D  |  HN-F  |	a port, as often as any crosspoint has ports
 *	    0|   #0   |   #2   |	the logical IDs of its first two devices
 *	    1|        |   #3   |
 *	-----+--------+--------+
 */
#include <stdlib.h>
#include <string.h>

#include "cmn/grid.h"

#define MARGIN	6
#define CELL	9

struct reader {
	FILE *file;
	int number;
	char line[MARGIN + GRID_MAX_SIDE * CELL + sizeof("\n")];
};

static const struct {
	const char *prefix;
	enum port_kind kind;
} port_names[] = {
	{ "|", PORT_NONE },
	{ "RN-F", PORT_CPU },
	{ "HN-F", PORT_HOME },
	{ "HN-S", PORT_HOME },
	{ "SN-F", PORT_MEMORY },
	{ "RN-I", PORT_DEVICE },
	{ "RN-D", PORT_DEVICE },
	{ "CCG", PORT_GATEWAY },
	{ "CXRH", PORT_GATEWAY },
	{ "CXRA", PORT_GATEWAY },
	{ "CXHA", PORT_GATEWAY },
};

static const char *cell_at(const struct reader *reader, int x)
{
	return reader->line + MARGIN + x * CELL;
}

static enum port_kind kind_in_cell(const char *cell)
{
	cell += strspn(cell, " ");
	for (size_t i = 0; i < ARRAY_LEN(port_names); i++)
		if (starts_with(cell, port_names[i].prefix))
			return port_names[i].kind;
	return PORT_OTHER;
}

/* Returns the number of the line's cells, or 0 if it is no whole line of cells. */
static int next_line(struct reader *reader)
{
	size_t len;

	reader->number++;
	if (!fgets(reader->line, sizeof(reader->line), reader->file))
		return 0;
	len = strcspn(reader->line, "\n");
	if (len < MARGIN || (len - MARGIN) % CELL)
		return 0;
	return (len - MARGIN) / CELL;
}

static bool expect_line(struct reader *reader, const struct grid *grid, const char *margin)
{
	return next_line(reader) == grid->width && starts_with(reader->line, margin);
}

/* From the line after "XP #" to the rule below the row. */
static bool read_row(struct reader *reader, struct grid *grid, int y)
{
	if (!expect_line(reader, grid, "     | DTC"))
		return false;
	for (int x = 0; x < grid->width; x++)
		grid->at[x][y].dtc = strtol(cell_at(reader, x) + strlen(" DTC"), NULL, 10);
	if (!expect_line(reader, grid, "     |..."))
		return false;
	for (int p = 0; next_line(reader) == grid->width; p++) {
		const char margin[] = { ' ', ' ', '0' + p, '\0' };

		if (starts_with(reader->line, "-----+"))
			return true;
		if (p == GRID_MAX_PORTS || !starts_with(reader->line, margin))
			return false;
		for (int x = 0; x < grid->width; x++)
			grid->at[x][y].ports[p].kind = kind_in_cell(cell_at(reader, x));
		if (!expect_line(reader, grid, "    0|") || !expect_line(reader, grid, "    1|"))
			return false;
	}
	return false;
}

/* Returns the y of the row that the next line begins, or -1. */
static int begin_row(struct reader *reader, const struct grid *grid)
{
	long y;

	if (next_line(reader) != grid->width || !starts_with(cell_at(reader, 0), " XP #"))
		return -1;
	y = strtol(reader->line, NULL, 10);
	return y >= 0 && y < GRID_MAX_SIDE ? y : -1;
}

static bool read_rows(struct reader *reader, struct grid *grid)
{
	grid->height = begin_row(reader, grid) + 1;
	for (int y = grid->height - 1; y >= 0; y--) {
		if (!read_row(reader, grid, y))
			return false;
		if (y && begin_row(reader, grid) != y - 1)
			return false;
	}
	return grid->height;
}

int grid_read_map(struct grid *grid, FILE *map)
{
	struct reader reader = { .file = map };

	*grid = (struct grid){ .width = next_line(&reader) };
	if (!grid->width || !expect_line(&reader, grid, "Y P D+") || !read_rows(&reader, grid)) {
		*grid = (struct grid){};
		return reader.number;
	}
	grid_number(grid);
	return 0;
}

/* A crosspoint with more than two ports has fewer bits left for their devices. */
static int devices_per_port(const struct grid *grid, const struct crosspoint *xp)
{
	if (grid->width * grid->height == 1)
		return 4;
	for (int p = 2; p < GRID_MAX_PORTS; p++)
		if (xp->ports[p].kind != PORT_NONE)
			return 2;
	return 4;
}

void grid_number(struct grid *grid)
{
	int y_bits = 0;

	while (((grid->width - 1) | (grid->height - 1)) >> y_bits)
		y_bits++;
	for (int x = 0; x < grid->width; x++) {
		for (int y = 0; y < grid->height; y++) {
			struct crosspoint *xp = &grid->at[x][y];
			int devices = devices_per_port(grid, xp);

			xp->x = x;
			xp->y = y;
			xp->id = (x << y_bits | y) << NODE_ID_LOW_BITS;
			for (int p = 0; p < GRID_MAX_PORTS; p++)
				xp->ports[p] = (struct port){
					.kind = xp->ports[p].kind, .number = p, .xp_id = xp->id,
					.id = xp->id + p * devices, .devices = devices,
				};
		}
	}
}

struct crosspoint *grid_find(struct grid *grid, int node_id)
{
	for (int x = 0; x < grid->width; x++)
		for (int y = 0; y < grid->height; y++)
			if (grid->at[x][y].id >> NODE_ID_LOW_BITS == node_id >> NODE_ID_LOW_BITS)
				return &grid->at[x][y];
	return NULL;
}

struct vec grid_ports(const struct grid *grid)
{
	struct vec ports = {};

	for (int x = 0; x < grid->width; x++)
		for (int y = 0; y < grid->height; y++)
			for (int p = 0; p < GRID_MAX_PORTS; p++)
				if (grid->at[x][y].ports[p].kind != PORT_NONE)
					vec_add(&ports, &grid->at[x][y].ports[p]);
	return ports;
}
